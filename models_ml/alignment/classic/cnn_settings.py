"""The CNN's size and cost, which are needed before PyTorch is loaded."""

from models_ml.alignment.classic.costs import Cost

# As in the paper.
WINDOWS = (2, 3, 4, 5)
MAPS = 100
DROPOUT = 0.2
BATCH = 50
MAX_EPOCHS = 100

WIDTH = len(WINDOWS) * MAPS
MAX_WORDS = 40
MAX_CLASSES = 1_000
MAX_STEPS = 4_000
PATIENCE = 3  # Epochs without a better loss on the held-out names.


def epochs(instances: int) -> int:
    return min(MAX_EPOCHS, max(1, MAX_STEPS * BATCH // instances))


def network_cost(instances: int) -> Cost:
    return Cost(3 + instances * (epochs(instances) + 0.3) * 2e-4, 4e8 + 4 * instances * WIDTH)
