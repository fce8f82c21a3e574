"""Teaches Schemathesis to send lines."""

import schemathesis

from sapper.schemas.lines import NDJSON

schemathesis.serializer.alias(NDJSON, "text/plain")


@schemathesis.hook
def before_call(context, case, kwargs):
    # Any value sent as text is a string, so it cannot break the body's schema.
    if case.media_type == NDJSON and isinstance(case.body, (int, float, list, dict, type(None))):
        case.body = str(case.body)
