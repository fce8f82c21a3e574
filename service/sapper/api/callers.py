"""Who is asking, and what they may still ask."""

from fastapi import Request


def owner_of(request: Request) -> str:
    """Stands for the caller's API key without revealing it. Empty when no keys are set."""
    return ""


async def charge_lines(request: Request, lines: int) -> None:
    """Charge the rate limit for an upload, whose request has already paid for one line."""
