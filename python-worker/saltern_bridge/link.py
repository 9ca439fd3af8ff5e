"""Calls between saltern and this worker. Each side may call back while it serves a call.

A message is one line of JSON: a verb, its values, and the shared containers that have changed.
src/bridge/link.ts describes it in full.
"""

import builtins
import contextlib
import importlib
import json
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable, Mapping, Sequence
from types import FrameType
from typing import Any, BinaryIO, NoReturn

from . import codec, heap, objects

Places = list[tuple[str, int]]

#: Past its time a request is told where it stood. A loop in C cannot tell, and is killed this much later.
GRACE_SECONDS = 0.1

#: The names that the tree's code was compiled under.
tree_files: set[str] = set()
#: What was printed or logged since the last message, as (level, message, places).
logs: list[tuple[str, str, Places]] = []
#: Entries of the grains, pillar and opts that were fetched. saltern says when they are out of date.
fetched: dict[tuple[str, Any], Any] = {}
#: Those that were read since the heap was last pruned. The others may go at its next pruning.
in_use: set[tuple[str, Any]] = set()

_input: BinaryIO
_output: int
_services: Mapping[str, Callable[..., Any]]
_stop: "Stop | None" = None
_turn = threading.RLock()
_to_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
_from_json = json.JSONDecoder().raw_decode


class Stop(BaseException):
    """Ends the running call, even if the code catches it, since its result would not be the minion's."""

    def __init__(self, kind: str, detail: str | int) -> None:
        self.kind = kind
        self.detail = detail
        self.places = places()


def stop(kind: str, detail: str | int) -> NoReturn:
    resume(Stop(kind, detail))


def resume(reason: Stop) -> NoReturn:
    """Stops the running call for `reason`, unless it is stopped already."""
    global _stop
    if _stop:
        # The code caught the stop and tries again, perhaps for ever. So the handler's first line fails.
        for frame, _ in traceback.walk_stack(sys._getframe()):
            if frame.f_code.co_filename in tree_files:
                frame.f_trace = _fail_next_line
        sys.settrace(lambda *_: None)
    _stop = _stop or reason
    raise _stop


def _fail_next_line(_frame: FrameType, event: str, _argument: object) -> Any:
    if event == "line" and _stop:
        raise _stop
    return _fail_next_line


def check() -> None:
    """Goes no further in a call that was stopped."""
    if _stop:
        resume(_stop)


class Attempt:
    """Runs code whose stop or exception is noted, and does not reach the call around it."""

    stop: Stop | None = None
    error: BaseException | None = None

    def __enter__(self) -> "Attempt":
        global _stop
        self._outer, _stop = _stop, None
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _traceback: object) -> bool:
        global _stop
        self.error = error
        self.stop, _stop = _stop, self._outer
        if self.stop:
            sys.settrace(None)
        return True


def places(frame: FrameType | None = None, most: int = 20) -> Places:
    """Where the tree's code stands in the running call, innermost first."""
    found: Places = []
    frame = frame or sys._getframe(1)
    while frame and len(found) < most and frame.f_code is not _answer.__code__:
        if frame.f_code.co_filename in tree_files:
            found.append((frame.f_code.co_filename, frame.f_lineno))
        frame = frame.f_back
    return found


def places_of(error: BaseException) -> Places:
    steps = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        steps.append((error.filename, error.lineno or 1))
    return [step for step in reversed(steps) if step[0] in tree_files][:20]


def describe(error: BaseException) -> str:
    """The exception's own text, without the folders of this server that an ImportError names."""
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    for folder in sorted((entry for entry in sys.path if len(entry) > 1), key=len, reverse=True):
        text = text.replace(f"{folder}/", "")
    return text


def take_over_standard_streams() -> None:
    """Moves the link to descriptors of its own, so that the tree's code cannot disturb it by accident."""
    global _input, _output
    _input = open(os.dup(0), "rb")
    _output = os.dup(1)
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nothing, descriptor)


def input_descriptor() -> int:
    return _input.fileno()


def _write(text: str) -> None:
    rest = f"{text}\n".encode()
    while rest:
        rest = rest[os.write(_output, rest) :]


def end(reason: str, where: Sequence[tuple[str, int]] = ()) -> NoReturn:
    """Exits with a last message. It starts on a new line, since another may have been cut short."""
    with contextlib.suppress(OSError):
        _write("\n" + _to_json(["ended", [reason], where]))
    os._exit(1)


def limit_time(seconds: float) -> None:
    signal.signal(signal.SIGALRM, lambda _, frame: end("time", places(frame)))
    signal.setitimer(signal.ITIMER_REAL, seconds)
    signal.setitimer(signal.ITIMER_PROF, seconds + GRACE_SECONDS)


def _send(verb: str, values: Sequence[Any], where: Sequence[tuple[str, int]] = ()) -> str | None:
    """If a missing library's placeholder is among the values, the verb is dropped and that library given."""
    changes, encoded = codec.encode(values)
    library = objects.lacking[0] if objects.lacking else None
    objects.lacking.clear()
    if library:
        # The values go all the same, since their containers have numbers now.
        is_reply = verb in ("returned", "raised", "stopped")
        verb, encoded = ("stopped", ["library", library, *encoded]) if is_reply else ("echo", encoded)
    if heap.is_due_for_pruning():
        for key in fetched.keys() - in_use:
            del fetched[key]
        in_use.clear()
    _write(_to_json([verb, encoded, where, changes, heap.prune(), logs]))
    logs.clear()
    return library


def _receive() -> tuple[str, list[Any]]:
    line = _input.readline()
    if not line:
        os._exit(1)
    (verb, values, changes, stale), _ = _from_json(line.decode())
    if stale:
        fetched.clear()
    return verb, codec.decode(values, changes)


def serve(services: Mapping[str, Callable[..., Any]]) -> None:
    """Serves one request's calls."""
    global _services
    _services = services
    _write('["ready"]')
    while (message := _receive())[0] != "finish":
        _answer(*message)
    signal.setitimer(signal.ITIMER_REAL, 0)


def _answer(verb: str, values: list[Any]) -> None:
    result = None
    with Attempt() as outcome:
        result = _services[verb](*values)
    error = outcome.error
    with _turn:
        if outcome.stop:
            _send("stopped", (outcome.stop.kind, outcome.stop.detail), outcome.stop.places)
        elif isinstance(error, MemoryError):
            end("memory", places_of(error))
        elif error is not None:
            fault = getattr(error, "saltern_fault", None)
            _send("raised", (type(error).__name__, describe(error), fault), places_of(error))
        else:
            _send("returned", (result,))


def call(verb: str, *values: Any) -> Any:
    """Calls saltern, and serves its calls meanwhile."""
    check()
    with _turn:
        library = _send(verb, values, places(most=1))
        while True:
            reply, results = _receive()
            if library:
                stop("library", library)
            if reply == "returned":
                return results[0]
            if reply == "stopped":
                stop("fault", results[0])
            if reply == "raised":
                raise _exception(*results)
            _answer(reply, results)


def _exception(name: str, message: str, fault: int) -> Exception:
    kind = getattr(builtins, name, None) or vars(importlib.import_module("salt.exceptions")).get(name)
    if not isinstance(kind, type) or not issubclass(kind, Exception) or issubclass(kind, UnicodeError):
        kind = type(name, (ValueError if name.startswith("Unicode") else Exception,), {})
    error: Exception = kind(message)
    # If the code lets it pass, saltern reports its own error, which knows more.
    vars(error)["saltern_fault"] = fault
    return error
