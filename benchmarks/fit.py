"""Fit the position value of `best` to self-play: python -m benchmarks.fit GAMES [FIRST]

Each run plays with the current weights, so it can be repeated. A guess's position is fitted to a blend of
what look-ahead saw at the next guess and how the game then went, which is less noisy than the result.
"""

import json
import math
import sys

import numpy as np

from benchmarks.selfplay import EXPERT, Player, Step
from sapper.play.guessing import WEIGHTS_FILE
from sapper.play.kernel.outlook import FEATURES, HIDDEN

SIZES = [EXPERT] * 6 + [(16, 16, 40), (16, 16, 52), (9, 9, 10), (9, 9, 16)]
EXPLORING = 0.35  # the share of guesses that try another candidate, so that those get values too
TRUST_IN_LOOKAHEAD = 0.5
EPOCHS, BATCH, DECAY = 60, 512, 2e-5


def examples(steps: list[Step], ending: float, trust: float):
    """(features, formula, target) for the position after each guess."""
    target = ending
    for step in reversed(steps):
        target_before = step.safety * target
        if step.features is not None:
            yield *step.features, step.formula, target
            target_before += trust * (step.best_score - target_before)
        target = target_before


def predict(features, formula, hidden, output):
    sums = features @ hidden
    units = sums / (1 + abs(sums))
    return np.exp(formula + units @ output), sums, units


def train(table: np.ndarray) -> list[np.ndarray]:
    """Adam on the Poisson loss, whose minimum is the mean of the targets."""
    rng = np.random.default_rng(0)
    weights = [rng.normal(0, 0.3, (FEATURES, HIDDEN)), np.zeros(HIDDEN)]
    means, squares = [0.0, 0.0], [0.0, 0.0]
    batches = [rng.integers(len(table), size=BATCH) for _ in range(EPOCHS * len(table) // BATCH)]
    for done, batch in enumerate(batches):
        features, formula, target = table[batch, :-2], table[batch, -2], table[batch, -1]
        value, sums, units = predict(features, formula, *weights)
        error = (value - target) / BATCH
        gradients = [features.T @ (np.outer(error, weights[1]) / (1 + abs(sums)) ** 2), units.T @ error]
        rate = 0.005 * min(1, done / 200) * (1 + math.cos(math.pi * done / len(batches)))
        for i, gradient in enumerate(gradients):
            gradient += DECAY * weights[i]
            means[i] += 0.1 * (gradient - means[i])
            squares[i] += 0.01 * (gradient**2 - squares[i])
            weights[i] -= rate * means[i] / (np.sqrt(squares[i]) + 1e-8)
    return weights


def collect(games: int, first: int) -> np.ndarray:
    player = Player(finalists=0, most_layouts=500)
    # With no weights yet, look-ahead's scores are not chances of winning.
    trust = TRUST_IN_LOOKAHEAD if player.mind.ahead.outlook.output_weights.any() else 0.0
    played = (player.play(n, SIZES[n % len(SIZES)], EXPLORING) for n in range(first, first + games))
    return np.array([row for game in played for row in examples(*game, trust)])


def fit(table: np.ndarray) -> None:
    held_out, seen = np.split(table, [len(table) // 20])
    hidden, output = train(seen)
    for name, part in ("seen", seen), ("held out", held_out):
        error = predict(part[:, :-2], part[:, -2], hidden, output)[0] - part[:, -1]
        print(f"{name}: {len(part)} positions, error {error.std():.4f}, spread {part[:, -1].std():.4f}")
    WEIGHTS_FILE.write_text(
        json.dumps({"hidden": hidden.round(4).tolist(), "output": output.round(4).tolist()}) + "\n"
    )


if __name__ == "__main__":
    fit(collect(*[*map(int, sys.argv[1:]), 1_000_000][:2]))
