"""A weighted component's tally in the cache, under a key that covers its weights and bounds."""

import hashlib
from collections import defaultdict
from collections.abc import Callable
from typing import Final

import numpy as np

from sapper.solver.canonical import SOLVER_VERSION, Indices, canonical_form
from sapper.solver.context import Context
from sapper.solver.recall import recall
from sapper.solver.rules import Rules, Tally
from sapper.solver.weighted.sums import Component

_MOST_LINKS: Final = 20_000  # making a key cannot be interrupted


def recall_tally(component: Component, context: Context, compute: Callable[[], Tally]) -> Tally:
    if context.cache is None or sum(len(rule.cells) for rule in component.rules) > _MOST_LINKS:
        return compute()
    order = _cell_order(component)
    labels = np.argsort(order)

    def encode(tally: Tally) -> bytes:
        fewest = np.full(len(tally.layouts), tally.fewest)
        return np.vstack(
            [fewest, tally.layouts, tally.mined[order], tally.clear[order]], dtype="<f8"
        ).tobytes()

    def decode(payload: bytes) -> Tally | None:
        try:
            table = np.frombuffer(payload, "<f8").reshape(2 + 2 * len(order), -1)
            mined, clear = np.split(table[2:], 2)
            return Tally(int(table[0, 0]), table[1], mined[labels], clear[labels])
        except (ValueError, IndexError):
            return None

    return recall(_key(component, labels.tolist()), context, compute, encode=encode, decode=decode)


def _cell_order(component: Component) -> Indices:
    """Label the cells by a sketch in plain rules. A poor sketch only costs a miss."""
    sketch: list[tuple[list[int], int]] = []
    for rule in component.rules:
        alike = defaultdict(list, {0: list(rule.cells)})
        for cell, weight in zip(rule.cells, rule.weights, strict=True):
            alike[weight].append(cell)
        sketch += [(cells, hash((weight, rule.low, rule.high)) % 2**31) for weight, cells in alike.items()]
    return canonical_form(Rules.of(len(component.cells), sketch)).cell_order


def _key(component: Component, labels: list[int]) -> str:
    """Every relabelled rule is hashed whole, so equal keys mean equal rules."""
    relabelled = sorted(
        (rule.low, rule.high, sorted(zip([labels[cell] for cell in rule.cells], rule.weights, strict=True)))
        for rule in component.rules
    )
    return "sums:" + hashlib.sha256(repr((SOLVER_VERSION, relabelled)).encode()).hexdigest()
