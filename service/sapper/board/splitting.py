"""Split lines into cells, whatever stands between them."""

import csv
import re
from collections.abc import Collection, Sequence
from textwrap import dedent
from typing import Any, Final

from sapper.board.alphabets import symbol_of, unknown_symbol
from sapper.board.contents import Source
from sapper.board.position import MAX_SIDE, check_size
from sapper.board.text import plain
from sapper.errors import BoardTooLarge, InvalidInput

_LONGEST_LINE: Final = 16 * MAX_SIDE
_MARKDOWN_RULE: Final = re.compile(r":?-{3,}:?")
_TOKEN: Final = re.compile(r"\S+")
_NUMBER: Final = re.compile(r"-?[0-9]{1,2}(\.0+)?")


def split_cells(source: Source, *, always_apart: bool = False) -> Sequence[Sequence[Any]]:
    """Each row as a list of cells, or as a string if every character is a cell."""
    if not all(isinstance(row, str) for row in source.rows):
        return source.rows
    for r, line in enumerate(source.rows):
        if len(line) > _LONGEST_LINE:
            raise BoardTooLarge(f"board row {r} has {len(line)} characters; the limit is {MAX_SIDE} cells")
    check_size(sum(bool(line.strip()) for line in source.rows) - 1 or 1, 1)  # one may be a Markdown rule
    lines = [plain(line) for line in source.rows]
    separator = _separator(lines, source.legend)
    if not separator and " " in source.legend:
        return lines
    lines = trim(lines, " " if separator == "\t" else None)
    if separator == "|":
        return _split_table(lines)
    if separator:
        return _split_fields(lines, separator)
    if always_apart:
        return [line.split() for line in lines]
    for r, line in enumerate(lines):
        if "\n" in line.strip():
            raise InvalidInput(f"board row {r} holds a line break; send rows, or one string")
    lines = dedent("\n".join(line.rstrip() for line in lines)).split("\n")
    return _split_words(lines, source) or lines


def trim(lines: Sequence[str], blank: str | None = None) -> list[str]:
    """Without the blank lines before and after."""
    filled = [r for r, line in enumerate(lines) if line.strip(blank)]
    return list(lines[filled[0] : filled[-1] + 1]) if filled else []


def _separator(lines: list[str], symbols: Collection[str]) -> str | None:
    for mark in ";,|":
        if mark not in symbols and any(mark in line for line in lines):
            return mark
    # Tabs that are only around longer rows are indentation or trailing space.
    cores = [line.strip() for line in lines]
    apart = any("\t" in core for core in cores) or all(len(core) < 2 or core in symbols for core in cores)
    return "\t" if apart and any("\t" in line for line in lines) else None


def _split_fields(lines: list[str], separator: str) -> list[list[str]]:
    rows = []
    for r, line in enumerate(lines):
        if not line.strip(" "):
            raise InvalidInput(f"board row {r} is a blank line; remove it")
        try:
            fields = next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:
            raise InvalidInput(f"board row {r} has a stray quote or line break") from None
        rows.append([field.strip() for field in fields])
    return rows


def _split_table(lines: list[str]) -> list[list[str]]:
    lines = [line.strip() for line in lines]
    if all(line.startswith("|") and line.endswith("|") for line in lines):
        lines = [line[1:-1] for line in lines]
    rows = [[cell.strip() or " " for cell in line.split("|")] for line in lines]
    return [row for row in rows if not all(map(_MARKDOWN_RULE.fullmatch, row))]


def _split_words(lines: list[str], source: Source) -> list[list[str]] | None:
    """Cells with spaces between. None if a space could be a cell, or could end a row."""
    rows = [line.split() for line in lines]
    if all(len(row) < 2 for row in rows):
        return None
    long = {word for row in rows for word in row[: MAX_SIDE + 1] if len(word) > 1}
    if long:
        are_cells = all(_NUMBER.fullmatch(word) or symbol_of(word) in source.legend for word in long)
        return rows if are_cells or not any(len(word) > 1 for row in rows for word in row[:1]) else None
    # Uneven gaps may hide zeros that were left blank.
    starts = [[token.start() for token in _TOKEN.finditer(line)] for line in lines]
    step = next(row[1] - row[0] for row in starts if len(row) > 1)
    for r, row in enumerate(starts):
        for c, start in enumerate(row):
            shift = row[0] % step if source.topology == "hex" and r % 2 else 0
            if start != c * step + shift:
                raise unknown_symbol(" ", r, c, "sapper")
    return rows
