"""Logs for servers and workers: a JSON object a line, or plain text for a person."""

import json
import logging
import sys
from contextvars import ContextVar
from datetime import UTC, datetime

from sapper.settings import read_settings

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def configure_logging() -> None:
    """Send every logger of this process to stderr. `extra={"fields": {...}}` adds members to a line."""
    style = read_settings().log_format or ("text" if sys.stderr.isatty() else "json")
    handler = logging.StreamHandler()
    handler.setFormatter(_Json() if style == "json" else _Text("%(levelname)-8s %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for name in "sapper", "uvicorn.error":
        logging.getLogger(name).setLevel(logging.INFO)


class _Json(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "process": record.process,
            "message": record.getMessage(),
        }
        if current := request_id.get():
            line["request_id"] = current
        if record.exc_info:
            line["exception"] = self.formatException(record.exc_info)
        return json.dumps(line | getattr(record, "fields", {}), default=str)


class _Text(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        text, current = super().formatMessage(record), request_id.get()
        return f"{text} [{current}]" if current else text
