"""The warm process. It forks a worker for each request, and never runs a tree's code itself."""

import contextlib
import fcntl
import gc
import importlib
import itertools
import marshal
import os
import resource
import select
import signal
import sys
from typing import NoReturn

from . import guard, link, output, services, sources, stand_ins

MILLISECONDS_PER_LOOK = 50
CHUNK = 1 << 16


def supervise(memory: int) -> NoReturn:
    """Serves requests until saltern goes away or a worker fails. saltern then starts a new interpreter."""
    # Ctrl-C and systemd signal every process. This one ends with its parent, which first finishes its work.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    link.take_over_standard_streams()
    guard.install()
    sources.install()
    stand_ins.install()
    output.install()
    # A worker is short-lived, and most of what it makes stays in use until it exits.
    gc.set_threshold(50_000)
    lifeline = os.pipe()
    worker = Worker(memory, lifeline)
    worker.start()
    while True:
        # Forking and exiting take longer than a small request, so they happen beside one.
        spare = Worker(memory, lifeline)
        if warm_up(watch(worker, memory)):
            os.kill(spare.process, signal.SIGKILL)
            spare.close()
            spare = Worker(memory, lifeline)
        spare.start()
        worker.close()
        worker = spare


class Worker:
    """A fork that waits until it is started, since only one may read the link."""

    def __init__(self, memory: int, lifeline: tuple[int, int]) -> None:
        # A collection in a worker would write to every old object, and so copy every page.
        gc.freeze()
        self.report, reporting = os.pipe()
        waiting, self._gate = os.pipe()
        self.process = os.fork()
        if self.process == 0:
            os.close(self._gate)
            os.close(lifeline[1])
            work(memory, waiting, lifeline[0], reporting)
        os.close(reporting)
        os.close(waiting)

    def start(self) -> None:
        # One that has died meanwhile shows when it is watched.
        with contextlib.suppress(BrokenPipeError):
            os.write(self._gate, b".")

    def close(self) -> None:
        os.waitpid(self.process, 0)
        os.close(self.report)
        os.close(self._gate)


def work(memory: int, waiting: int, lifeline: int, reporting: int) -> NoReturn:
    try:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if not CAN_WATCH_MEMORY:
            with contextlib.suppress(ValueError):
                resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        known = len(sys.modules)
        if not os.read(waiting, 1):
            os._exit(0)
        # The pipe closes when the supervisor dies, and the signal for that ends even a loop in C.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        # Saving a library's bytecode would count as a use of the host's files.
        sys.dont_write_bytecode = True
        guard.active = True
        link.serve(services.SERVICES)
        added = itertools.islice(reversed(sys.modules.items()), max(len(sys.modules) - known, 0))
        libraries = [name for name, module in added if is_library(module)][::-1]
        with open(reporting, "wb") as report:
            report.write(marshal.dumps((libraries, sources.compiled_here())))
    finally:
        os._exit(0)


def is_library(module: object) -> bool:
    origin = getattr(getattr(module, "__dict__", {}).get("__spec__"), "origin", None)
    return isinstance(origin, str) and guard.is_library(origin)


CAN_WATCH_MEMORY = os.path.exists("/proc/self/statm")


def resident(process: int) -> int:
    with open(f"/proc/{process}/statm", "rb") as statm:
        return int(statm.read().split()[1]) * resource.getpagesize()


def watch(worker: Worker, memory: int) -> bytes:
    """Waits for the worker's report. If there is none, tells saltern why and exits."""
    report = worker.report
    events = select.poll()
    events.register(report, select.POLLIN)
    # With no event asked for, only a hang-up is told, and the input stays for the worker.
    events.register(link.input_descriptor(), 0)
    received = bytearray()
    while True:
        ready = dict(events.poll(MILLISECONDS_PER_LOOK))
        if report in ready:
            chunk = os.read(report, CHUNK)
            if not chunk and received:
                return bytes(received)
            if not chunk:
                give_up(worker.process, "crash")
            received += chunk
        elif ready:
            give_up(worker.process, "crash")
        elif CAN_WATCH_MEMORY and resident(worker.process) > memory:
            give_up(worker.process, "memory")


def give_up(worker: int, reason: str) -> NoReturn:
    os.kill(worker, signal.SIGKILL)
    _, status = os.waitpid(worker, 0)
    link.end("time" if os.waitstatus_to_exitcode(status) == -signal.SIGPROF else reason)


def warm_up(learnt: bytes) -> bool:
    """Keeps what the worker compiled, and imports the libraries that it did, for later workers.

    False if there was nothing new.
    """
    libraries, compiled = marshal.loads(learnt)
    sources.keep(compiled)
    for name in libraries:
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    if libraries:
        output.install()
    return bool(libraries or compiled)
