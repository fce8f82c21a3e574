"""A Schemathesis hook. Simulations and generators use all the time they get, so they get little."""

import schemathesis

from sapper.schemas.common import DEFAULT_TIME_LIMIT, MAX_TIME_LIMIT

SHORT = 0.02


@schemathesis.hook
def before_call(context, case, kwargs):
    if case.path.endswith(("/simulations", "/generate")) and isinstance(case.body, dict):
        limit = case.body.get("time_limit", DEFAULT_TIME_LIMIT)
        if type(limit) in (int, float) and SHORT < limit <= MAX_TIME_LIMIT:  # a bad limit stays bad
            case.body = case.body | {"time_limit": SHORT}
