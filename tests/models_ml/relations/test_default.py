import random
from dataclasses import replace

import pytest

from models_ml.progress import ignore_progress
from models_ml.relations.candidates import candidate_pairs
from models_ml.relations.relating import discover, type_pairs
from models_ml.relations.study import Study
from models_ml.relations.values import Concept, Edge, Example, Pair, Problem, RelationType
from ontologies import terms

HOUSE = {
    "building": "A structure with walls and a roof.",
    "house": "A building in which people live.",
    "barn": "A building for storing hay.",
    "cottage": "A small house in the country.",
    "roof": "A covering that is part of a building.",
    "gutter": "A channel that is part of a roof.",
    "window": "An opening that is part of a wall.",
    "wall": "An upright structure that is part of a building.",
    "pane": "A sheet that is part of a window and is made of glass.",
    "brick": "A block that is made of clay.",
    "beam": "A support that is made of timber.",
    "fence": "A barrier that is not part of a building.",
    "glass": "",
    "clay": "",
    "timber": "",
}
HOUSE_EXAMPLES = ["house is_a building", "roof part_of building", "brick made_of clay"]
PESTS = ["aphid", "slug", "weevil", "thrips", "caterpillar", "whitefly", "earwig", "leafhopper"]
CROPS = ["lettuce", "cabbage", "barley", "onion", "kale", "tomato", "dahlia", "potato"]


class World:
    def __init__(self, concepts, examples, **more):
        self.labels = list(concepts)
        given = [Example(*self.edge(each)) for each in examples]
        names = dict.fromkeys(each.relation for each in given if each.relation != "none")
        more.setdefault("types", [RelationType(name) for name in names])
        entries = [Concept(*each) for each in concepts.items()]
        self.problem = Problem(concepts=entries, examples=given, **more)

    def edge(self, text):
        head, relation, tail = text.split()
        at = [self.labels.index(each.replace("-", " ")) for each in (head, tail)]
        return Edge(at[0], relation, at[1])

    def text(self, edge):
        head, tail = (self.labels[each].replace(" ", "-") for each in (edge.head, edge.tail))
        return f"{head} {edge.relation} {tail}"

    def find(self, encoder, **changes):
        self.findings = discover(replace(self.problem, **changes), encoder=encoder, cache=None)
        return {self.text(each.edge): each.confidence for each in self.findings.proposals}

    def proposed(self, encoder, **changes):
        return {text for text, sure in self.find(encoder, **changes).items() if sure >= 0.5}


@pytest.fixture
def house():
    return World(HOUSE, HOUSE_EXAMPLES)


def garden(verb, examples=2):
    texts = [f"In May the {pest} {verb} {crop}." for pest, crop in zip(PESTS, CROPS, strict=True)]
    given = [f"{pest} attacks {crop}" for pest, crop in zip(PESTS, CROPS, strict=True)]
    world = World(dict.fromkeys([*PESTS, *CROPS], ""), given[:examples], passages=texts)
    return world, set(given[examples:])


def test_it_finds_what_definitions_state_in_the_right_direction(house, encoder):
    assert house.proposed(encoder) == {
        *("barn is_a building", "cottage is_a house", "gutter part_of roof", "window part_of wall"),
        *("wall part_of building", "pane part_of window", "pane made_of glass"),
        "beam made_of timber",
    }


def test_without_an_encoder_it_still_reads_plain_statements(house, encoder):
    found = house.proposed(None)
    assert {"barn is_a building", "beam made_of timber"} <= found <= house.proposed(encoder)


def test_evidence_weighs_the_words_that_say_the_relation(house, encoder):
    house.find(encoder)
    proposal = next(
        p for p in house.findings.proposals if p.edge == house.edge("beam made_of timber")
    )
    (sighting, weights), *_ = proposal.evidence
    assert [sighting.text[slice(*span)] for span in sighting[1:3]] == ["beam", "timber"]
    assert sighting.text[slice(*max(weights, key=lambda each: each[1])[0])] == "made"
    assert "The definition of “beam” names “timber”." in proposal.reasons


def test_settled_edges_are_not_proposed(house, encoder):
    found = house.find(
        encoder,
        denied=[house.edge("gutter part_of roof")],
        unread=[house.edge("cottage is_a house"), house.edge("building is_a barn")],
        examples=[*house.problem.examples, Example(*house.edge("timber none beam"))],
    )
    assert "pane made_of glass" in found
    settled = {"gutter part_of roof", "cottage is_a house", "beam made_of timber"}
    assert not found.keys() & {*settled, "cottage is_a building", "barn is_a building"}


def test_a_rejection_also_holds_under_the_inverse_name(house, encoder):
    types = [*house.problem.types, RelationType("has_part", inverse="part_of")]
    found = house.find(encoder, types=types, denied=[house.edge("roof has_part gutter")])
    assert "window part_of wall" in found or "wall has_part window" in found
    assert not found.keys() & {"gutter part_of roof", "roof has_part gutter"}


def test_is_a_pairs_are_not_taken_for_the_only_type(encoder):
    found = World(HOUSE, ["roof part_of building"]).proposed(encoder)
    assert "gutter part_of roof" in found
    assert not found & {"barn part_of building", "cottage part_of house"}


@pytest.mark.parametrize("verb", ["attacks", "feeds on"])
def test_a_corpus_gives_edges_by_the_name_or_by_the_examples_wording(encoder, verb):
    world, rest = garden(verb)
    assert world.proposed(encoder) == rest


def test_a_cue_counts_neither_across_sentences_nor_in_the_passive_direction(encoder):
    world, _ = garden("attacks")
    texts = [
        *world.problem.passages[:2],
        "Barley is attacked by the weevil.",
        "We saw one earwig.\n\nMildew attacks dahlia.",
        "The thrips never attacks onion.",
    ]
    assert world.proposed(encoder, passages=texts) == {"weevil attacks barley"}


@pytest.mark.parametrize("verb", ["can feed on", "fed on", "is feeding on", "often feeds on"])
def test_a_name_is_recognised_in_any_tense(encoder, verb):
    concepts = dict.fromkeys(["aphid", "lettuce", "slug", "kale"], "")
    world = World(concepts, ["aphid feeds_on lettuce"], passages=[f"The slug {verb} kale."])
    assert world.proposed(encoder) == {"slug feeds_on kale"}


def test_rejections_teach_it_to_doubt_a_wording(encoder):
    world, rest = garden("feeds on", examples=1)
    *rejected, last = sorted(rest)
    before = world.find(encoder)[last]
    after = world.find(encoder, denied=[world.edge(each) for each in rejected]).get(last, 0)
    assert after < 0.5 <= before


def test_labels_that_differ_as_an_example_does_are_paired(encoder):
    birds = ["hen", "duck", "goose", "quail", "swan"]
    concepts = dict.fromkeys([*birds, *(f"{bird} egg" for bird in birds)], "")
    world = World(concepts, ["hen-egg laid_by hen", "duck-egg laid_by duck"])
    assert world.proposed(encoder) == {f"{bird}-egg laid_by {bird}" for bird in birds[2:]}


def test_mapped_terms_give_edges_and_new_types_without_any_text(encoder):
    world = World(dict.fromkeys([*PESTS, *CROPS], ""), ["aphid attacks lettuce"])
    hints = ["slug attacks kale", *(f"{pest} hides_in dahlia" for pest in PESTS[4:])]
    assert world.proposed(encoder, hints=list(map(world.edge, hints))) == {"slug attacks kale"}
    assert [(each.wording, len(each.pairs)) for each in world.findings.novelties] == [
        ("hides in", 4)
    ]


def test_pairs_that_fit_no_type_are_clustered_by_their_wording(encoder):
    rooms = ["attic", "cellar", "porch", "pantry", "hall"]
    lamps = {
        f"{tool} lamp": f"A device that illuminates the {room}."
        for tool, room in zip(["oil", "gas", "wick", "arc", "neon"], rooms, strict=True)
    }
    world = World(HOUSE | lamps | dict.fromkeys(rooms, ""), [*HOUSE_EXAMPLES, "barn is_a building"])
    world.find(encoder)
    best = world.findings.novelties[0]
    assert best.wording == "illuminates"
    assert {world.labels[pair.head] for pair, _ in best.pairs} == set(lamps)


def test_given_pairs_can_be_unrelated_though_no_example_is(house, encoder):
    asked = [
        "gutter part_of roof",
        "barn is_a building",
        "beam made_of timber",
        "building none barn",
    ]
    pairs = [Pair(edge.head, edge.tail) for edge in map(house.edge, asked)]
    found = type_pairs(house.problem, pairs, encoder=encoder, cache=None)
    assert [house.text(each.edge) for each in found.proposals] == asked


def test_sentences_decide_between_types_of_the_same_concepts(encoder):
    world = World(dict.fromkeys(["Ada", "Ben", "Cy", "Di", "Oslo", "Rome", "Bern", "Riga"], ""), [])
    said = {
        "Ada born_in Oslo": "Ada was born in Oslo.",
        "Ben died_in Rome": "Ben died in Rome.",
        "Cy born_in Bern": "Cy is a native of Bern.",
        "Cy died_in Riga": "Cy passed away in Riga after an illness.",
        "Di died_in Bern": "Di was killed in Bern.",
        "Di born_in Riga": "Riga is the birthplace of Di.",
    }
    cases = [Example(*world.edge(text), sentence) for text, sentence in said.items()]
    types = [RelationType("born_in"), RelationType("died_in")]
    problem = replace(world.problem, types=types, examples=cases[:2])
    pairs = [Pair(each.head, each.tail, each.sentence) for each in cases[2:]]
    found = type_pairs(problem, pairs, encoder=encoder, cache=None)
    assert [world.text(each.edge) for each in found.proposals] == list(said)[2:]


@pytest.mark.parametrize(
    ("names", "is_used"), [(("eats", "grows in"), True), (("grows in", "eats"), False)]
)
def test_a_source_is_left_out_unless_it_agrees_with_the_examples(encoder, names, is_used):
    soils = ["loam", "sand", "peat", "silt", "chalk", "gravel", "compost", "mud"]
    targets = {pest: (names[0], crop) for pest, crop in zip(PESTS, CROPS[::-1], strict=True)}
    targets |= {crop: (names[1], soil) for crop, soil in zip(CROPS, soils[::-1], strict=True)}
    source = terms.Ontology(
        {
            name: terms.Term(
                name, name, edges=(terms.Edge(*targets[name]),) if name in targets else ()
            )
            for name in [*PESTS, *CROPS, *soils]
        },
        relations={name: terms.Relation(name, name) for name in names},
    )
    examples = ["aphid eats lettuce", "slug eats kale", "onion grows_in loam", "kale grows_in peat"]
    world = World(dict.fromkeys([*PESTS, *CROPS, *soils], ""), examples, source=source)
    pairs = [
        Pair(edge.head, edge.tail) for edge in map(world.edge, ["weevil x barley", "tomato x sand"])
    ]
    assert type_pairs(world.problem, pairs, encoder=encoder, cache=None).is_source_used is is_used


def test_quality_comes_from_examples_that_were_hidden(encoder):
    stated = [
        "barn is_a building",
        "cottage is_a house",
        "gutter part_of roof",
        "window part_of wall",
    ]
    honest, muddled = (
        World(HOUSE, [*HOUSE_EXAMPLES[:2], *each])
        for each in (
            stated,
            [
                "barn part_of building",
                "cottage part_of house",
                "gutter is_a roof",
                "window is_a wall",
            ],
        )
    )
    honest.find(encoder), muddled.find(encoder)
    assert honest.findings.quality[:2] == (6, 6)
    assert muddled.findings.quality.right <= 3


def test_candidates_grow_in_step_with_ten_thousand_concepts():
    draw = random.Random(0)
    words = ["".join(draw.choices("bcdfglmnprst", k=3)) + "ia" for _ in range(400)]
    labels = list({" ".join(draw.sample(words, 2)): None for _ in range(11_000)})[:10_000]
    concepts = [Concept(label, f"A {draw.choice(labels)} near a {labels[0]}.") for label in labels]
    problem = Problem(
        concepts=concepts, types=[RelationType("near")], examples=[Example(1, "near", 0)]
    )
    pairs = candidate_pairs(Study(problem, expects_unrelated=True), None, ignore_progress)
    assert len(concepts) < len(pairs) < 25 * len(concepts)


@pytest.mark.parametrize(
    "concepts", [["a", "b"], ["+", "…"], ["東京", "日本", "大阪"], ["x", "X", "x x"]]
)
def test_tiny_and_odd_problems_are_answered(encoder, concepts):
    problem = Problem(
        concepts=list(map(Concept, concepts)),
        types=[RelationType("→")],
        examples=[Example(0, "→", 1)],
    )
    assert all(
        0 < p.confidence < 1 for p in discover(problem, encoder=encoder, cache=None).proposals
    )
    (answer,) = type_pairs(problem, [Pair(1, 0, "(")], encoder=encoder, cache=None).proposals
    assert 0.5 <= answer.confidence <= 1
