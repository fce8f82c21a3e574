"""Get ready to solve at full speed."""

from sapper.operations.local import run_here
from sapper.schemas.positions import AnalysisRequest


def warm_up() -> None:
    """Compile or load the kernel, and take each engine through its first, slow, call."""
    for engine in "auto", "cpsat":
        request = AnalysisRequest.read(
            {"board": ["1..", "..."], "mines": 2, "engine": engine, "time_limit": 30}
        )
        run_here("analysis", request)
