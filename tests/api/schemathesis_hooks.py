"""Adjusts each Schemathesis case just before it is sent."""

from types import NoneType

import schemathesis

from sapper.schemas.common import DEFAULT_TIME_LIMIT, MAX_TIME_LIMIT
from sapper.schemas.lines import NDJSON

SHORT = 0.02

schemathesis.serializer.alias(NDJSON, "text/plain")


@schemathesis.hook
def before_call(context, case, kwargs):
    # Any value sent as text is a string, so it cannot break the schema of a text body.
    if (case.media_type or "").startswith(("text/", NDJSON)) and isinstance(
        case.body, (int, float, list, dict, NoneType)
    ):
        case.body = str(case.body)
    # Simulations and generators use all the time they get, so they get little.
    if case.path.endswith(("/simulations", "/generate")) and isinstance(case.body, dict):
        limit = case.body.get("time_limit", DEFAULT_TIME_LIMIT)
        if type(limit) in (int, float) and SHORT < limit <= MAX_TIME_LIMIT:  # a bad limit stays bad
            case.body = case.body | {"time_limit": SHORT}
