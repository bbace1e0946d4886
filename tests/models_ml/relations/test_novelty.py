import numpy as np
import pytest

from models_ml.relations.novelty import flag_novel, novel_clusters

CENTRES = np.random.default_rng(0).normal(size=(5, 40))


def rows(*sizes, seed):
    centres = np.repeat(CENTRES[: len(sizes)], sizes, axis=0)
    return (centres + np.random.default_rng(seed).normal(0, 0.2, centres.shape)).astype("float32")


@pytest.mark.parametrize("examples", [5, 60])
def test_new_types_are_flagged_and_clustered(examples):
    known, pairs = rows(examples, examples, seed=1), rows(20, 20, 12, 6, 2, seed=2)
    flagged, clusters = flag_novel(known, pairs), novel_clusters(known, pairs)

    assert flagged[40:].all()
    assert flagged[:40].mean() < 0.25
    assert [set(each.members) for each in clusters[:2]] == [set(range(40, 52)), set(range(52, 58))]
    assert all(len(each.members) >= 3 and 0 < each.score < 1 for each in clusters)


def test_a_loose_cluster_is_found_among_wide_features():
    known, pairs = np.random.default_rng(0).normal(size=(2, 60, 400)).astype("float32")
    pairs[:20, :100] += 1.2

    assert set(novel_clusters(known, pairs)[0].members) == set(range(20))


def test_the_least_typical_member_comes_last():
    pairs = rows(0, 8, seed=2)
    pairs[0] += 0.6 * CENTRES[4]

    assert novel_clusters(rows(10, seed=1), pairs)[0].members[-1] == 0


@pytest.mark.parametrize(("known", "pairs"), [(0, 5), (1, 5), (5, 0)])
def test_too_few_rows_flag_nothing(known, pairs):
    assert novel_clusters(rows(known, seed=1), rows(0, pairs, seed=2)) == []


def test_the_known_pairs_themselves_are_not_new():
    known = rows(10, 10, seed=1)

    assert novel_clusters(known, known) == []
