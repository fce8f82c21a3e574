"""From a file as it was saved to the lines that hold the board."""

import codecs
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Final

from sapper.board.position import MAX_SIDE
from sapper.errors import BoardTooLarge, InvalidInput

_MARKS: Final = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# What keyboards and word processors put in place of ASCII.
_PLAIN: Final = {wide: chr(wide - 0xFEE0) for wide in range(0xFF01, 0xFF5F)} | {
    0x00A0: " ",
    0x202F: " ",
    0x3000: " ",
    0x2026: "...",
    0x2212: "-",
    0x200B: "",
    0xFE0F: "",
}
_MOST_LINES: Final = 4 * MAX_SIDE
_LONGEST_TITLE: Final = 200
_HEADER: Final = re.compile(r'"?# *(mines|start|topology|kind) *:(.*)', re.IGNORECASE)
_FENCE: Final = re.compile(r"(```+|~~~+)\w*")
_TOKEN: Final = re.compile(r'[^\s,;|"]+')
_OWN_ROW: Final = re.compile(r"[0-9.?*Ff-]+")
_CELL_LETTERS: Final = frozenset("abcfhimox")
_CELL_WORDS: Final = frozenset(
    "blank bomb closed covered empty false flag flagged hidden mine nan none null safe true unknown".split()  # noqa: SIM905
)


@dataclass(slots=True)
class Page:
    lines: list[str] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)


def decode_text(data: bytes, name: str = "board") -> str:
    """UTF-8, UTF-16 (which PowerShell writes), or the Windows code page of an old spreadsheet."""
    encoding = next((encoding for mark, encoding in _MARKS.items() if data.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and len(data) >= 4:
        zeros = tuple(not byte for byte in data[:4])
        unmarked = {(False, True, False, True): "utf-16-le", (True, False, True, False): "utf-16-be"}
        encoding = unmarked.get(zeros, encoding)  # type: ignore[arg-type]
    advice = "for an MBF file, give the format mbf"
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8-sig" or b"\n" not in data:
            fault = f"byte {error.start} is not {error.encoding}"
            raise InvalidInput(f"{name} is not text: {fault}; {advice}") from None
        text = data.decode("cp1252", "replace")
    if "\0" in text:
        raise InvalidInput(f"{name} is not text: it holds a zero byte; {advice}")
    return text


def plain(text: str) -> str:
    return text if text.isascii() else text.translate(_PLAIN)


def split_lines(text: str) -> list[str]:
    # Python's csv module writes \r\r\n on Windows, and DOS ends a file with \x1a.
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\r\n", "\n").replace("\r\n", "\n")
    text = text.replace("\r", "\n").strip("\n")
    if (count := text.count("\n") + 1) > _MOST_LINES:
        raise BoardTooLarge(f"board has {count} rows; the limit is {MAX_SIDE}")
    return text.split("\n")


def unfenced(text: str) -> str:
    """What a Markdown code fence around the whole text holds; or the text, if there is none."""
    first, _, rest = text.strip().partition("\n")
    inside, _, last = rest.rpartition("\n")
    return inside if all(_FENCE.fullmatch(line.strip()[:_LONGEST_TITLE]) for line in (first, last)) else text


def read_page(text: str, symbols: Collection[str]) -> Page:
    """Set aside fences, comments and titles. `symbols` are a legend's, which never count as words."""
    page = Page()
    lines = [line for line in split_lines(text) if not _FENCE.fullmatch(line.strip()[:_LONGEST_TITLE])]
    last = next((line.strip() for line in reversed(lines) if line.strip()), "")
    started = False
    for line in lines:
        head = plain(line.strip()[: _LONGEST_TITLE + 1]).rstrip(",; \t")
        if header := _HEADER.fullmatch(head):
            name, value = header[1].lower(), header[2].strip(' \t",;')
            if page.headers.setdefault(name, value) != value:
                raise InvalidInput(f"board has two `# {name}:` lines that disagree")
        elif _is_comment(head, last, symbols) or (not started and head == "sep=" != line.strip()):
            continue
        elif not started and line.strip() != last and _is_title(head, last, symbols):
            page.warnings.append(f"skipped the title {head[:40]!a}")
        elif not started and page.warnings and not head and line.strip(" "):
            raise InvalidInput(
                "the empty row under the title could be a gap or covered cells; "
                "remove it, or write . in its cells"
            )
        else:
            page.lines.append(line)
            started = started or bool(line.strip())
    return page


def _is_comment(line: str, last: str, symbols: Collection[str]) -> bool:
    """Many programs write # for a cell, so a line that could be a row is no comment."""
    if not (line := line.removeprefix('"')).startswith("#"):
        return False
    tokens = _TOKEN.findall(line.lstrip("#"))
    if any(_is_word(token, symbols) for token in tokens):
        return True
    if "#" in symbols:
        return False
    if line == "#":
        return len(last) > 1 and not set(last) & set(",;\t")
    return line.startswith("# ") and any(len(token) > 1 and token not in symbols for token in tokens)


def _is_title(line: str, last: str, symbols: Collection[str]) -> bool:
    """Plainly words: neither a row with a typo, nor a row with a remark beside it."""
    tokens = _TOKEN.findall(line)
    cells = [token for token in tokens if _OWN_ROW.fullmatch(token) or token in symbols]
    return (
        len(line) <= _LONGEST_TITLE
        and any(_is_word(token, symbols) for token in tokens)
        and sum(len(cell) == 1 and cell != "-" for cell in cells) < 2
        and not any(len(cell) == len(last) > 1 for cell in cells)
        and not (cells and any(0 < line.count(mark) <= last.count(mark) for mark in ",;\t|"))
    )


def _is_word(token: str, symbols: Collection[str]) -> bool:
    word = token.lstrip("(*").rstrip(":!)*").removesuffix(".")
    letters = set(word.lower())
    return (
        word.replace("-", "").replace("'", "").replace("_", "").isalpha()
        and word[0].isalpha()
        and len(letters) >= (3 if word.isascii() else 2)
        and not letters <= _CELL_LETTERS
        and word.lower() not in _CELL_WORDS
        and word not in symbols
        and not all(letter in symbols for letter in word)
    )
