"""Follow a plan's choices with any kind of classifier."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from models_ml.alignment.classic.classes import Classes
from models_ml.alignment.classic.costs import Cost, Meter, total_cost
from models_ml.alignment.classic.learners import Classifier, Features, Learner
from models_ml.alignment.classic.plans import Choice, Plan, Planner
from models_ml.storage import Floats, Integers

BEAM = 5  # How many parents a phrase is followed into, at each step.


def choice_cost(classes: Classes, learner: Learner, choice: Choice) -> Cost:
    if len(choice) == 1:
        return Cost()
    return learner.cost(int(classes.sizes[list(choice)].sum()), len(choice))


def plan_cost(classes: Classes, learner: Learner, plan: Plan) -> Cost:
    """The most that a plan can cost: when the phrases reach all its choices."""
    choices = {plan.first, *plan.then.values()}
    return total_cost(choice_cost(classes, learner, choice) for choice in choices)


class Cascade:
    """Trains a choice's classifier when a phrase first reaches it. Most are never reached."""

    def __init__(
        self,
        classes: Classes,
        planner: Planner,
        learner: Learner,
        features: Features,
        instances: Floats,
    ) -> None:
        self._classes, self._planner, self._learner = classes, planner, learner
        self._features, self._instances = features, instances
        self._plans: dict[int | None, Plan] = {}
        self._classifiers: dict[Choice, Classifier] = {}

    def score(self, keys: Sequence[str], level: int | None, meter: Meter) -> Floats:
        """Return each phrase's probability of each target, summed over the paths to it."""
        if level not in self._plans:
            self._plans[level] = self._planner(self._classes, level)
        plan, targets = self._plans[level], self._classes.targets(level)
        rows = self._features(keys)
        # Columns for the targets, then for the classes that lead on, then one for dead ends.
        columns = {each: column for column, each in enumerate([*targets, *plan.then])}
        choices = list(plan.then.values())
        mass = np.zeros((len(keys), len(columns) + 1), np.float32)

        def spread(choice: Choice, phrases: Integers, weights: Floats) -> None:
            shares = self._classify(choice, rows[phrases], meter) * weights[:, None]
            mass[phrases[:, None], [columns.get(each, -1) for each in choice]] += shares

        voters = np.flatnonzero(rows.any(axis=1))  # A phrase without a known word abstains.
        if voters.size:
            spread(plan.first, voters, np.ones(len(voters), np.float32))
        waiting = mass[:, len(targets) : -1]
        while waiting.any():
            beam = _likeliest(waiting)
            waiting[:] = 0
            for column in np.flatnonzero(np.diff(beam.indptr)):
                held = slice(*beam.indptr[column : column + 2])
                spread(choices[column], beam.indices[held], beam.data[held])
        return mass[:, : len(targets)]

    def _classify(self, choice: Choice, rows: Floats, meter: Meter) -> Floats:
        if len(choice) == 1:
            return np.ones((len(rows), 1), np.float32)
        if choice not in self._classifiers:
            progress = meter.step(choice_cost(self._classes, self._learner, choice))
            members, labels = self._classes.training_set(choice)
            fitted = self._learner.fit(self._instances[members], labels, progress)
            self._classifiers[choice] = fitted
        return self._classifiers[choice](rows)


def _likeliest(mass: Floats) -> sparse.csc_array:
    """Keep the largest few of each row."""
    columns = np.argsort(-mass, axis=1, kind="stable")[:, :BEAM]
    rows = np.indices(columns.shape)[0]
    kept = mass[rows, columns].ravel(), (rows.ravel(), columns.ravel())
    beam = sparse.csc_array(kept, shape=mass.shape)
    beam.eliminate_zeros()
    return beam
