"""`sapper check`."""

import re
from collections.abc import Iterator
from typing import Annotated, Any, Final

from typer import Argument, Exit, Option

from sapper.board.reading import read_position
from sapper.cli import options
from sapper.cli.asking import ask
from sapper.cli.drawing import _MINE, Tile, _given, _grid, _place, draw_conflict
from sapper.cli.failures import Status, printing_problems
from sapper.cli.source import STDIN, read_fields
from sapper.cli.terminal import note, say, width
from sapper.errors import InvalidInput
from sapper.schemas.layouts import LayoutCheck, LayoutCheckRequest
from sapper.schemas.proofs import Grade
from sapper.schemas.puzzles import PuzzleCheck, PuzzleCheckRequest

_NO: Final = 6
_HEADER: Final = re.compile(r"#\s*(mines|start|topology):(.*)")
_START: Final = Tile("[ ]", "bold reverse", "[ ] the first probe")


def check(
    file: Annotated[str, Argument(help="A puzzle or layout, or a JSON request. - is stdin.")] = STDIN,
    mines: Annotated[int | None, Option("--mines", "-m", help="The total, if the puzzle states one.")] = None,
    start: Annotated[str | None, Option(help="Check a layout, from this first probe: ROW,COL.")] = None,
    topology: options.TopologyOption = None,
    engine: options.EngineOption = None,
    graded: options.GradedOption = None,
    time_limit: options.TimeLimitOption = None,
    url: options.UrlOption = None,
    as_json: options.JsonOption = False,
) -> None:
    """Check that a puzzle has one solution, or that a layout needs no guess. A no exits with 6."""
    with printing_problems(as_json):
        fields = read_fields(
            file,
            mines=mines,
            start=read_cell(start),
            topology=topology,
            engine=engine,
            graded=graded,
            time_limit=time_limit,
        )
        fields = _with_headers(fields)
        is_layout = "start" in fields or "layout" in fields
        passed = (_check_layout if is_layout else _check_puzzle)(fields, url, as_json)
    if passed is None:
        note("time ran out before the answer was known; try a longer --time-limit")
        raise Exit(Status.OUT_OF_TIME)
    if not passed:
        raise Exit(_NO)


def read_cell(text: str | None) -> dict[str, int] | None:
    if text is None:
        return None
    if not (cell := re.fullmatch(r"(\d{1,9}), ?(\d{1,9})", text)):
        raise InvalidInput(f"start must be ROW,COL, not {text[:40]!r}")
    return {"row": int(cell[1]), "col": int(cell[2])}


def describe_grade(grade: Grade) -> str:
    steps = ", ".join(f"{count} {rule}" for rule, count in grade.steps.items() if count)
    return f"{grade.difficulty} (steps: {steps or 'none'})"


def _with_headers(fields: dict[str, Any]) -> dict[str, Any]:
    """Take in the `# name: value` lines that `sapper generate` writes. Other `#` lines are comments."""
    if not isinstance(board := fields.get("board"), str):
        return fields
    lines = board.splitlines()
    headers: dict[str, Any] = {found[1]: found[2].strip() for found in map(_HEADER.fullmatch, lines) if found}
    if re.fullmatch(r"\d{1,9}", headers.get("mines", "")):
        headers["mines"] = int(headers["mines"])
    if "start" in headers:
        headers["start"] = read_cell(headers["start"])
    return headers | fields | {"board": "\n".join(line for line in lines if not line.startswith("#"))}


def _check_puzzle(fields: dict[str, Any], url: str | None, as_json: bool) -> bool | None:
    request = PuzzleCheckRequest.read(fields)
    rows = read_position(request.board).lines()
    if request.mines is None and set("".join(rows)) == set("*."):
        raise InvalidInput("this looks like a layout: give its first probe with --start ROW,COL")
    reply = ask("puzzles/check", request, PuzzleCheck, url)
    if as_json:
        say(reply.model_dump_json())
        return reply.valid
    if reply.conflict:
        say(draw_conflict(rows, reply.conflict, width()))
    elif reply.valid is not None:
        say(_grid(_solved_tiles(rows, reply), width()))
    for line in _describe_puzzle(reply, request.mines):
        say(line)
    for warning in reply.warnings:
        note(f"warning: {warning}")
    return reply.valid


def _solved_tiles(rows: list[str], reply: PuzzleCheck) -> list[list[Tile]]:
    tiles = [[_given(symbol) for symbol in row] for row in rows]
    first = set(reply.solution or [])
    second = first if reply.second_solution is None else set(reply.second_solution)
    _place(tiles, list(first & second), _MINE)
    _place(tiles, list(first - second), Tile("[a]", "bold reverse", "[a] mine in one solution"))
    _place(tiles, list(second - first), Tile("[b]", "bold reverse", "[b] mine in another"))
    return tiles


def _describe_puzzle(reply: PuzzleCheck, mines: int | None) -> Iterator[str]:
    if reply.valid:
        total = {True: f", given the total of {mines}", False: ", from the clues alone", None: ""}
        yield f"Valid: exactly one solution{total[reply.needs_total]}."
    elif reply.conflict:
        yield f"Not valid: no solution{f' with a total of {mines}' * reply.conflict.uses_total}."
    elif reply.valid is False:
        yield f"Not valid: more than one solution{', with no total given' * (mines is None)}."
    if reply.grade:
        yield f"Grade: {describe_grade(reply.grade)}"


def _check_layout(fields: dict[str, Any], url: str | None, as_json: bool) -> bool | None:
    if "start" not in fields:
        raise InvalidInput("a layout needs its first probe: give --start ROW,COL")
    if stray := sorted({"mines", "engine"} & fields.keys()):
        raise InvalidInput(f"{stray[0]} is for puzzles, and cannot go with a layout's start")
    request = LayoutCheckRequest.read({"layout" if key == "board" else key: fields[key] for key in fields})
    reply = ask("layouts/check", request, LayoutCheck, url)
    if as_json:
        say(reply.model_dump_json())
        return reply.solvable
    if reply.solvable is None:
        return None
    rows = reply.stuck or read_position(request.layout).lines()
    tiles = [[_MINE if symbol == "*" else _given(symbol) for symbol in row] for row in rows]
    opened = rows[request.start.row][request.start.col]
    _place(tiles, [request.start], _START._replace(text=f"[{opened}]"))
    say(_grid(tiles, width()))
    say("Solvable with no guess." if reply.solvable else "Not solvable: logic ends at this position.")
    if reply.grade:
        say(f"Grade: {describe_grade(reply.grade)}")
    return reply.solvable
