"""A random forest whose size does not grow with the number of classes.

scikit-learn's keeps a count of every class in every node: gigabytes a tree on a large ontology.
Gini impurity is the variance of one-hot codes, so regression trees on short random codes choose
much the same splits. A leaf then needs only its class.
"""

from math import log2

import numpy as np

from models_ml.alignment.classic.costs import Cost
from models_ml.alignment.classic.learners import Classifier, Learner
from models_ml.progress import Progress
from models_ml.storage import Floats, Integers
from models_ml.text.word2vec import DIMENSIONS

TREES = 30
MAX_DRAWS = 10_000  # The size of a tree's bootstrap sample.
CODE_LENGTH = 8
NODE_BYTES = 64 + 8 * CODE_LENGTH + 4


def fit_forest(rows: Floats, labels: Integers, progress: Progress) -> Classifier:
    from sklearn import config_context
    from sklearn.tree import DecisionTreeRegressor

    count = int(labels.max()) + 1
    chance = np.random.RandomState(0)
    trees = []
    # Checks would take longer than the thousands of small trees themselves.
    with config_context(skip_parameter_validation=True):
        for done in range(TREES):
            progress(done, TREES)
            draws = chance.randint(len(rows), size=min(len(rows), MAX_DRAWS))
            drawn, repeats = np.unique(draws, return_counts=True)
            # Whole numbers sum exactly, so that a node of one class is seen to be pure.
            codes = chance.randint(-8, 9, (count, CODE_LENGTH)).astype(float)
            model = DecisionTreeRegressor(max_features="sqrt", random_state=chance)
            tree = model.fit(rows[drawn], codes[labels[drawn]], repeats, check_input=False).tree_
            # A leaf is mixed only if its rows are equal. Each tree then takes one at random.
            shuffled = chance.permutation(drawn)
            leaves, first = np.unique(tree.apply(rows[shuffled]), return_index=True)
            votes = np.zeros(tree.node_count, np.int32)
            votes[leaves] = labels[shuffled[first]]
            trees.append((tree, votes))

    def classify(new: Floats) -> Floats:
        shares = np.zeros((len(new), count), np.float32)
        for tree, votes in trees:
            shares[np.arange(len(new)), votes[tree.apply(new)]] += 1 / TREES
        return shares

    return classify


def forest_cost(rows: int, classes: int) -> Cost:
    draws = min(rows, MAX_DRAWS)
    seconds = TREES * (3e-4 + draws * log2(draws) ** 2 * 2e-7)
    return Cost(seconds, TREES * (1_000 + draws * NODE_BYTES), 4 * rows * DIMENSIONS)


FOREST = Learner(fit_forest, forest_cost)
