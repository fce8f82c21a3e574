"""How much one request may hold, whether it comes alone or as a line of many."""

from typing import Final

from sapper.errors import InvalidInput

MIB: Final = 2**20
MAX_BODY: Final = 8 * MIB
MAX_VALUES: Final = 2**17  # twice the cells of the largest board


def check_value_count(body: bytes) -> None:
    """Parsing holds the GIL, and 8 MiB of tiny values would take seconds and hundreds of megabytes."""
    if sum(map(body.count, b",[{")) > MAX_VALUES:
        raise InvalidInput(f"the body has more than {MAX_VALUES} values (commas and opening brackets)")
