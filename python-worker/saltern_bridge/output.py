"""Sends what the tree's code prints and logs to the reply's `logs`."""

import functools
import io
import logging
import sys
from typing import Any

from . import guard, link

#: So many entries wait for the next message at most, so that saltern's limits see a flood.
MOST_WAITING = 1000
SALT_LEVELS = {"garbage": 1, "trace": 5, "profile": 15}


def _add(level: str, message: str, where: link.Places) -> None:
    if guard.active and where:
        link.logs.append((level, message, where))
        if len(link.logs) >= MOST_WAITING:
            link.call("echo", None)


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, level: str) -> None:
        self.level = level
        self.line = ""
        self.where: link.Places = []

    def write(self, text: str) -> int:
        if not self.line:
            self.where = link.places(most=1)
        self.line += text
        if text.endswith("\n"):
            self.flush()
        return len(text)

    def flush(self) -> None:
        line, self.line = self.line, ""
        if line:
            _add(self.level, line.removesuffix("\n"), self.where)


_STREAMS = (_Stream("info"), _Stream("warning"))


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        try:
            message = record.getMessage()
        except (TypeError, ValueError):
            # As in Salt, arguments that do not fit the message fail nothing.
            message = str(record.msg)
        _add(record.levelname.lower(), message, [(record.pathname, record.lineno)])

    def filter(self, record: logging.LogRecord) -> bool:
        return record.pathname in link.tree_files


def _log_at(logger: logging.Logger, level: int, message: object, *args: object, **_kwargs: Any) -> None:
    logger.log(level, message, *args)


def flush() -> None:
    """Sends a last line that has no line break."""
    for stream in _STREAMS:
        if stream.line:
            stream.flush()


def install() -> None:
    """It is called again after libraries were imported, since Salt sets up logging of its own."""
    sys.stdout, sys.stderr = _STREAMS
    logging.root.handlers = [_Handler()]
    logging.root.setLevel(logging.DEBUG)
    for name, level in SALT_LEVELS.items():
        setattr(logging.Logger, name, functools.partialmethod(_log_at, level))
