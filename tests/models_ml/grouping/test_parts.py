import numpy as np
import pytest

from models_ml.calibration import calibrated
from models_ml.grouping import search
from models_ml.grouping.clustering import cluster
from models_ml.grouping.evidence import entropy, gather_evidence
from models_ml.grouping.filing import Filing
from models_ml.grouping.layout import lay_out
from models_ml.grouping.neighbours import neighbours
from models_ml.grouping.profiles import Profiles
from models_ml.grouping.space import Space, unit
from models_ml.progress import ignore_progress
from models_ml.text.shelf import shelved_vectors
from models_ml.text.typos import respelt
from tests.household import GROUPS, WASPS

TEXTS = [text for texts in GROUPS.values() for text in texts]
LABELS = np.repeat(np.arange(len(GROUPS)), [len(texts) for texts in GROUPS.values()])


def test_entropy_is_positive_and_in_bits():
    shares = np.array([[1, 0, 0, 0], [0.5, 0.5, 0, 0], [0.25] * 4], np.float32)
    assert entropy(shares).tolist() == pytest.approx([0, 1, 2])


def test_a_phrase_is_judged_as_if_it_were_in_no_group(encoder):
    space = Space(TEXTS, encoder.encode)
    rows = space.rows(TEXTS)

    def evidence(filing):
        near = neighbours(space.vectors, rows[:1], filing.rows)
        found = gather_evidence(Profiles(space.vectors, filing), rows[:1], near)
        order = found.groups[0].argsort()
        return np.array([found.features[name][0, order] for name in ("vote", "centre", "mean")])

    without = evidence(Filing.of(rows[1:30], LABELS[1:30], len(GROUPS)))
    twice = Filing.of(np.r_[rows[:30], rows[0]], np.r_[LABELS[:30], 3], len(GROUPS))
    assert evidence(twice) == pytest.approx(without, abs=1e-4)


def test_the_search_by_cells_finds_nearly_all_true_neighbours(monkeypatch):
    chance = np.random.default_rng(0)
    centres = chance.normal(size=(300, 32)).repeat(20, axis=0)
    vectors = unit((centres + 0.5 * chance.normal(size=centres.shape)).astype(np.float32))
    everyone = np.arange(len(vectors))
    exact = search.nearest(vectors, everyone[:300], vectors, everyone, 10)[0]
    assert exact[7].tolist() == np.argsort(-vectors @ vectors[7])[:10].tolist()
    monkeypatch.setattr(search, "EXACT_PAIRS", 0)
    quick = search.nearest(vectors, everyone[:300], vectors, everyone, 10)[0]
    assert (exact[..., None] == quick[:, None]).any(axis=2).mean() > 0.97


def test_clusters_never_hold_two_phrases_that_clash(encoder):
    pairs = [
        "left knee pain",
        "right knee pain",
        "HER2+",
        "HER2-",
        "deletion (7q)",
        "deletion (5q)",
    ]
    space = Space([*pairs, *WASPS], encoder.encode)
    found = [{space.texts[row] for row in rows} for rows in cluster(space, np.arange(9))]
    assert sorted(found, key=len)[-1] == set(WASPS)
    assert len(found) == 7


def test_the_map_puts_a_phrase_beside_its_own_group(encoder):
    space = Space(TEXTS, encoder.encode)
    points = lay_out(space.vectors)[space.rows(TEXTS)]
    distances = np.linalg.norm(points[:, None] - points, axis=2) + np.eye(len(TEXTS))
    assert (LABELS[distances.argmin(axis=1)] == LABELS).mean() > 0.9
    assert (points.min(), points.max()) == (0, 1)


@pytest.mark.parametrize("count", range(6))
def test_the_map_takes_any_few_phrases(count):
    points = lay_out(Space(TEXTS[:count], None).vectors)
    assert points.shape == (count, 2)
    assert np.isfinite(points).all()


def test_a_misspelling_is_read_as_the_commoner_word(encoder):
    texts = ["broken window", "window stuck", "Brokn windwo", "broken lamp", "a widow"]
    assert respelt(texts, encoder.tokens) == [*texts[:2], "broken window", *texts[3:]]


def test_the_shelf_encodes_each_text_once_and_holds_none(encoder, tmp_path):
    path, totals = tmp_path / "shelf", []
    shelved_vectors(path, encoder, WASPS, ignore_progress)
    texts = ["mice", *reversed(WASPS)]
    vectors = shelved_vectors(path, encoder, texts, lambda done, total: totals.append(total))
    assert totals == [1]
    assert (vectors == encoder.encode(texts)).all()
    assert b"wasp" not in path.read_bytes()


def test_verdicts_move_confidence_toward_what_happened():
    assert calibrated([0.8], []) == pytest.approx([0.8])
    assert 0.7 < calibrated([0.8], [(0.8, False)])[0] < 0.8
    assert calibrated([0.8], [(0.8, False), (0.8, True)] * 100)[0] == pytest.approx(0.5, abs=0.03)
