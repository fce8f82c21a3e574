"""Show how a board was read, and write it in another format."""

from itertools import pairwise
from typing import Final

from sapper.board.layout import layout_rows
from sapper.board.position import COVERED
from sapper.board.revealing import opening
from sapper.board.writing import omissions, write_board
from sapper.schemas.common import Cell
from sapper.schemas.constraints import Rule
from sapper.schemas.conversions import Conversion, ConversionRequest
from sapper.solver.context import Context
from sapper.solver.quick import rules_of

_MOST_INLINE_CELLS: Final = 500


def convert(request: ConversionRequest, context: Context) -> Conversion:
    """Show how a board was read, give its equations, and write it in another format.

    Nothing is solved, so an impossible position converts too.
    """
    reading = request.reading()
    position, topology = reading.position, reading.topology or request.topology
    if len(position.codes) > _MOST_INLINE_CELLS:
        context.budget.leave_loop()
    if reading.layout is not None and reading.start:
        opened = opening(reading.layout, reading.start, topology)  # which also checks the start
        if set(position.codes) == {COVERED}:
            position = reading.position = opened
    rules, places, _ = rules_of(position, topology, request.flags == "trust")
    names = [f"r{place // position.cols}c{place % position.cols}" for place in places.tolist()]
    links = [names[cell] for cell in rules.cells.tolist()]
    equations = [
        Rule(cells=links[first:end], mines=need)
        for (first, end), need in zip(pairwise(rules.starts.tolist()), rules.needs.tolist(), strict=True)
        if end > first or need
    ]
    return Conversion(
        format=reading.format,
        board=position.lines(),
        mines=reading.mines,
        layout=None if reading.layout is None else layout_rows(reading.layout, position.cols),
        start=Cell(row=reading.start[0], col=reading.start[1]) if reading.start else None,
        topology=topology,
        rules=equations,
        other_cells=len(names) - len(set(links)),
        text=write_board(reading, request.to) if request.to else None,
        warnings=[*reading.warnings, *(omissions(reading, request.to) if request.to else [])],
    )
