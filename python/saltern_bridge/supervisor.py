"""The warm process. It forks a worker for each request, and never runs a tree's code itself."""

import contextlib
import fcntl
import gc
import importlib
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
    while True:
        # A collection in a worker would write to every old object, and so copy every page.
        gc.freeze()
        report, reporting = os.pipe()
        lifeline, held = os.pipe()
        worker = os.fork()
        if worker == 0:
            os.close(held)
            work(memory, lifeline, reporting)
        os.close(reporting)
        learnt = watch(worker, report, memory)
        os.waitpid(worker, 0)
        for descriptor in (report, lifeline, held):
            os.close(descriptor)
        warm_up(learnt)


def work(memory: int, lifeline: int, reporting: int) -> NoReturn:
    try:
        # The pipe closes when the supervisor dies, and the signal for that ends even a loop in C.
        fcntl.fcntl(lifeline, fcntl.F_SETOWN, os.getpid())
        fcntl.fcntl(lifeline, fcntl.F_SETFL, os.O_ASYNC)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if not CAN_WATCH_MEMORY:
            with contextlib.suppress(ValueError):
                resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
        known = len(sys.modules)
        guard.active = True
        link.serve(services.SERVICES)
        libraries = [name for name, module in list(sys.modules.items())[known:] if is_library(module)]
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


def watch(worker: int, report: int, memory: int) -> bytes:
    """Waits for the worker's report. If there is none, tells saltern why and exits."""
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
                give_up(worker, "crash")
            received += chunk
        elif ready:
            give_up(worker, "crash")
        elif CAN_WATCH_MEMORY and resident(worker) > memory:
            give_up(worker, "memory")


def give_up(worker: int, reason: str) -> NoReturn:
    os.kill(worker, signal.SIGKILL)
    _, status = os.waitpid(worker, 0)
    link.end("time" if os.waitstatus_to_exitcode(status) == -signal.SIGPROF else reason)


def warm_up(learnt: bytes) -> None:
    """Keeps what the worker compiled, and imports the libraries that it did, for later workers."""
    libraries, compiled = marshal.loads(learnt)
    sources.keep(compiled)
    for name in libraries:
        with contextlib.suppress(Exception):
            importlib.import_module(name)
    if libraries:
        output.install()
