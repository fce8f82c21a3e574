"""Play a continuous variant in the style of Dynamine, where a probe shows a shade instead of a number.

Each mine within reach darkens a cell by 1 / distance². The screen has only so many shades, so a
reading gives a range for that sum, which is one weighted rule. Run it with `python -m examples.dynamine`.
"""

import math
import random

import sapper

SIZE, MINES = 8, 10
REACH = 2.3
SHADE = 0.25  # the step from one shade to the next
CELLS = [(row, col) for row in range(SIZE) for col in range(SIZE)]


def name(cell):
    return f"{cell[0]},{cell[1]}"


def glow(probe):
    """What a mine in each cell within reach adds to the probe's reading."""
    near = [cell for cell in CELLS if 0 < math.dist(cell, probe) <= REACH]
    return {cell: round(math.dist(cell, probe) ** -2, 6) for cell in near}


def shade(probe, mines):
    return round(sum(weight for cell, weight in glow(probe).items() if cell in mines) / SHADE)


def rules_for(shades):
    rules = [{"cells": [name(probe) for probe in shades], "mines": 0}]
    for probe, seen in shades.items():
        weights = glow(probe)
        bounds = {"min": (seen - 0.5) * SHADE, "max": (seen + 0.5) * SHADE}
        rules.append({"cells": [name(cell) for cell in weights], "weights": list(weights.values()), **bounds})
    return rules


def play(mines, start):
    """Probe all the safe cells, or else the least risky one. Yields each turn's probes and the reply."""
    shades = {start: shade(start, mines)}
    while len(shades) < len(CELLS) - MINES:
        rules = rules_for(shades)
        named = {cell for rule in rules for cell in rule["cells"]}
        reply = sapper.constraints(rules, MINES, other_cells=len(CELLS) - len(named))
        risks = {
            cell: reply.probabilities.get(name(cell), reply.other) for cell in CELLS if cell not in shades
        }
        probes = [cell for cell, risk in risks.items() if risk == 0] or [min(risks, key=risks.get)]
        yield {cell: risks[cell] for cell in probes}, reply
        if mines.intersection(probes):
            return
        shades |= {probe: shade(probe, mines) for probe in probes}


def deal(seed):
    """The mines, and a safe cell to start from."""
    start, *mines = random.Random(seed).sample(CELLS, MINES + 1)
    return set(mines), start


if __name__ == "__main__":
    mines, start = deal(0)
    for probes, reply in play(mines, start):
        print(f"risk {max(probes.values()):5.1%}, exact: {reply.exact}, probe", *map(name, probes))
    print("Lost." if mines.intersection(probes) else "Cleared.")
