"""Logistic regression and the SVM: one linear model under two losses.

It is trained in small batches. scikit-learn's solvers hold a number for every instance and class,
or train a model for every pair of classes, and cannot be stopped half-way.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from models_ml.alignment.classic.costs import Cost
from models_ml.alignment.classic.learners import Classifier, Learner
from models_ml.progress import Progress
from models_ml.storage import Floats, Integers
from models_ml.text.word2vec import DIMENSIONS

BATCH = 256
EPOCHS = 5
MIN_STEPS = 40
RATE = 0.3
PENALTY = 0.01  # On the squared weights, against the loss summed over all instances.
LANDMARKS = 500
GAMMA = 1.0  # Of the RBF kernel, for rows of length 1.
MARGIN_SCALE = 4.0  # The log-odds that a full margin stands for.

# Takes a batch's scores, which it may overwrite, and classes. Returns the loss's gradient.
Gradient = Callable[[Floats, Integers], Floats]


def fit_logistic(rows: Floats, labels: Integers, progress: Progress) -> Classifier:
    score = _fit_linear(rows, labels, _log_loss_gradient, progress)
    return lambda new: _softmax(score(new))


def fit_svm(rows: Floats, labels: Integers, progress: Progress) -> Classifier:
    """The RBF kernel is exact up to LANDMARKS rows, and Nyström's approximation beyond."""
    from sklearn.kernel_approximation import Nystroem

    kernel = Nystroem(gamma=GAMMA, n_components=min(LANDMARKS, len(rows)), random_state=0)
    score = _fit_linear(kernel.fit_transform(rows), labels, _hinge_gradient, progress)
    return lambda new: _softmax(MARGIN_SCALE * score(kernel.transform(new)))


def linear_cost(rows: int, classes: int, *, width: int = DIMENSIONS) -> Cost:
    weights, batch = width * classes, min(rows, BATCH)
    step = 5e-5 + batch * (weights * 6e-11 + classes * 4e-9 + width * 1e-9) + weights * 5e-9
    scratch = 4 * (rows * width + 5 * weights + 3 * batch * classes)
    return Cost(_steps(rows) * step, 4 * weights, scratch)


def svm_cost(rows: int, classes: int) -> Cost:
    width = min(LANDMARKS, rows)
    seconds, kept, scratch = linear_cost(rows, classes, width=width)
    return Cost(
        seconds + 2e-3 + width**3 * 1e-9 + rows * width * 3e-8,
        kept + 4 * width * (width + DIMENSIONS),
        scratch + 8 * rows * width,
    )


LOGISTIC = Learner(fit_logistic, linear_cost)
SVM = Learner(fit_svm, svm_cost)


def softmax_layer(width: int) -> Learner:
    """A network's last layer, which is logistic regression on the layer before."""
    return Learner(fit_logistic, partial(linear_cost, width=width))


def _steps(rows: int) -> int:
    return max(MIN_STEPS, EPOCHS * rows // BATCH)


def _fit_linear(
    rows: Floats, labels: Integers, gradient_of: Gradient, progress: Progress
) -> Callable[[Floats], Floats]:
    """Descend with Adam, at a rate that falls to 0. Return what scores new rows."""
    weights = np.zeros((rows.shape[1] + 1, labels.max() + 1), np.float32)  # The bias comes last.
    mean, square, gradient = (np.zeros_like(weights) for _ in range(3))
    order = np.random.default_rng(0).permutation(len(rows))
    size, steps = min(BATCH, len(rows)), _steps(len(rows))

    def score(new: Floats) -> Floats:
        scores: Floats = new @ weights[:-1]
        scores += weights[-1]
        return scores

    for step in range(steps):
        progress(step, steps)
        batch = order.take(np.arange(step * size, (step + 1) * size), mode="wrap")
        taken = rows[batch]
        errors = gradient_of(score(taken), labels[batch])
        np.matmul(taken.T, errors, out=gradient[:-1])
        gradient[:-1] += PENALTY * size / len(rows) * weights[:-1]
        gradient[-1] = errors.sum(axis=0)
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient * gradient - square)
        unbias = (1 - 0.99 ** (step + 1)) ** 0.5 / (1 - 0.9 ** (step + 1))
        weights -= RATE * (1 - step / steps) * unbias * mean / (np.sqrt(square) + 1e-2)
    return score


def _softmax(scores: Floats) -> Floats:
    scores -= scores.max(axis=1, keepdims=True)
    # Smaller values would end as subnormal numbers, which processors are slow with.
    np.exp(scores.clip(min=-30, out=scores), out=scores)
    scores /= scores.sum(axis=1, keepdims=True)
    return scores


def _log_loss_gradient(scores: Floats, labels: Integers) -> Floats:
    errors = _softmax(scores)
    errors[np.arange(len(labels)), labels] -= 1
    return errors


def _hinge_gradient(scores: Floats, labels: Integers) -> Floats:
    """Push down every class that comes within the margin of the right one, by equal shares."""
    right = np.arange(len(labels)), labels
    errors: Floats = (scores > scores[right][:, None] - 1).astype(np.float32)
    errors[right] = 0
    rivals = errors.sum(axis=1)
    errors /= rivals.clip(min=1)[:, None]
    errors[right] = -rivals.clip(max=1)
    return errors
