"""Made-up complaints about a house, in groups, with faults to plant."""

import random

GROUPS = {
    "leaking tap": [
        *("leaking tap", "tap drips", "dripping tap", "the kitchen tap leaks"),
        *("faucet is dripping", "leaky faucet", "bathroom tap dripping", "tap keeps leaking"),
    ],
    "no heating": [
        *("no heating", "heating is broken", "radiators stay cold", "heating does not work"),
        *("cold radiator", "central heating failed", "heating will not start"),
    ],
    "mould": [
        "mould",
        "black mould on wall",
        "mouldy ceiling",
        "mould in the bathroom",
        "mold spots",
    ],
    "broken window": [
        *("broken window", "cracked window pane", "window is smashed", "shattered window glass"),
        "window glass cracked",
    ],
    "mice": ["mice", "mouse droppings", "mice in the kitchen", "saw a mouse", "mice infestation"],
    "noisy neighbours": [
        *("noisy neighbours", "neighbours play loud music", "loud neighbours", "neighbour noise"),
        "neighbours shouting at night",
    ],
    "lost key": ["lost key", "lost my keys", "door key missing", "cannot find my key"],
    "blocked toilet": [
        *("blocked toilet", "toilet is clogged", "toilet will not flush", "clogged toilet"),
        "toilet overflowing",
    ],
    "slow internet": ["slow internet", "internet is slow", "wifi very slow", "slow broadband"],
    "lift stuck": ["lift stuck", "elevator is stuck", "lift out of order", "broken elevator"],
}
ONTOLOGY = "id\tlabel\tparent\n" + "".join(
    "\t".join(row) + "\n"
    for row in [
        ("H:1", "complaint", ""),
        ("H:2", "plumbing fault", "H:1"),
        ("H:3", "leaking tap", "H:2"),
        ("H:4", "blocked toilet", "H:2"),
        ("H:5", "pest", "H:1"),
        ("H:6", "mice", "H:5"),
        ("H:7", "wasp nest", "H:5"),
        ("H:8", "lost key", "H:1"),
        ("H:9", "slow internet", "H:1"),
        ("H:10", "lift stuck", "H:1"),
        ("H:11", "mould", "H:1"),
    ]
)
WASPS = ["wasp nest", "wasps nesting in the roof", "nest of wasps"]


def with_faults():
    """One misfiled phrase, one halved group and one fused pair."""
    groups = {name: list(texts) for name, texts in GROUPS.items()}
    groups["mould"].append(groups["blocked toilet"].pop(1))
    groups["dripping tap"] = groups["leaking tap"][1::2]
    groups["leaking tap"] = groups["leaking tap"][::2]
    groups["slow internet"] += groups.pop("lift stuck")[:3]
    return groups


def table(groups):
    rows = (f"{name}\t{text}\n" for name, texts in groups.items() for text in texts)
    return "group\tphrase\n" + "".join(rows)


def listing(texts):
    return "phrase\n" + "".join(f"{text}\n" for text in texts)


FAULTS = [
    "leaking tap",
    "broken window",
    "black mould",
    "blocked toilet",
    "cold radiator",
    "damp walls",
]
TENANTS = ["Anna", "Boris", "Chen", "Dara", "Emil"]


def notes():
    """Made-up inspection notes, in which faults and people each have their own contexts."""
    chance = random.Random(0)
    return [
        f"{chance.choice(TENANTS)} phoned on day {day}. She complains of {one}, {other}. "
        f"We will send {chance.choice(TENANTS)} with a van to repair the {one} before Friday."
        for day in range(60)
        for one, other in [chance.sample(FAULTS, 2)]
    ]
