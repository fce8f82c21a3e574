"""Jobs: many lines, answered in the background."""

from datetime import datetime
from typing import Final, Literal

from pydantic import Field

from sapper.schemas.common import Reply
from sapper.schemas.sizes import MIB

MAX_JOB_LINES: Final = 1_000_000
MAX_JOB_BYTES: Final = 1024 * MIB

JobState = Literal["queued", "running", "done", "cancelled"]


class Job(Reply):
    id: str
    state: JobState
    lines: int = Field(description="Those that are not blank. Each gets one result.")
    lines_done: int = Field(description="Those that have a result, errors included.")
    lines_failed: int = Field(description="Those whose result is an error.")
    created_at: datetime
    expires_at: datetime | None = Field(
        description="When the job and its results are deleted. `null` until it is done or cancelled."
    )
