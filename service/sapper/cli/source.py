"""Read a request from a file or stdin."""

import codecs
import sys
from pathlib import Path
from typing import Any, Final

from pydantic_core import from_json

from sapper.errors import BodyTooLarge, InvalidInput, MalformedJson

STDIN: Final = "-"
_MAX_MIB: Final = 8
_MAX_BYTES: Final = _MAX_MIB << 20


def read_fields(file: str, **options: object) -> dict[str, Any]:
    """A board as text or a JSON list, or a whole JSON request. Options that were given win."""
    name = "stdin" if file == STDIN else file
    text = _decode(_read_bytes(file, name), name)
    content: Any = text
    if text.lstrip().startswith(("{", "[")):
        try:
            content = from_json(text, allow_inf_nan=False)
        except ValueError as error:
            raise MalformedJson(f"{name} is not valid JSON: {error}") from None
    fields = content if isinstance(content, dict) else {"board": content}
    return fields | {field: value for field, value in options.items() if value is not None}


def _read_bytes(file: str, name: str) -> bytes:
    if file == STDIN and (sys.stdin is None or sys.stdin.isatty()):
        raise InvalidInput("no board given: name a file, or pipe one in")
    try:
        if file == STDIN:
            data = sys.stdin.buffer.read(_MAX_BYTES + 1)
        else:
            with Path(file).open("rb") as stream:
                data = stream.read(_MAX_BYTES + 1)
    except OSError as error:
        raise InvalidInput(f"cannot read {name}: {error.strerror}") from None
    if len(data) > _MAX_BYTES:
        raise BodyTooLarge(f"{name} is larger than the limit of {_MAX_MIB} MiB")
    return data


def _decode(data: bytes, name: str) -> str:
    # Windows PowerShell's `>` writes UTF-16.
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        raise InvalidInput(f"{name} is not text: byte {error.start} is not {error.encoding}") from None
    if "\0" in text:
        raise InvalidInput(f"{name} is not text: it holds a zero byte")
    return text
