"""Stops code that touches the host, since it would see this server and not the minion.

It stops accidents. It is no sandbox: docs/security.md says what is.
"""

import contextlib
import errno
import grp
import importlib
import locale
import os
import platform
import posix
import pwd
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from types import ModuleType
from typing import Any

from . import link

#: Only in a worker.
active = False

_READS_FILES = "uses the host's files"
_RUNS = "runs a program"
_ASKS = "asks about the host"

#: Audit events whose first argument is a path that is only read.
_READING = ("os.listdir", "os.scandir", "os.listxattr", "os.getxattr")
_EVENTS = {
    **dict.fromkeys(
        "os.exec os.fork os.forkpty os.kill os.killpg os.posix_spawn os.spawn os.system pty.spawn"
        " subprocess.Popen webbrowser.open".split(),
        _RUNS,
    ),
    **dict.fromkeys(
        "os.chdir os.chflags os.chmod os.chown os.link os.mkdir os.remove os.removexattr os.rename os.rmdir"
        " os.setxattr os.symlink os.truncate os.utime tempfile.mkdtemp tempfile.mkstemp"
        " syslog.syslog".split(),
        _READS_FILES,
    ),
    **dict.fromkeys(
        "socket.__new__ socket.getaddrinfo socket.gethostbyaddr socket.gethostbyname socket.getnameinfo"
        " socket.getservbyname socket.getservbyport".split(),
        "uses the network",
    ),
    **dict.fromkeys(("socket.gethostname", "socket.sethostname", "ctypes.dlopen", "builtins.input"), _ASKS),
}
_WATCHED = frozenset((*_EVENTS, *_READING, "open", "sqlite3.connect", "compile"))

#: These raise no audit event, so they are wrapped.
_PATH_FUNCTIONS = "access lstat mkfifo mknod pathconf readlink stat statvfs"
_HOST_FUNCTIONS = {
    os: "chroot confstr cpu_count ctermid get_exec_path get_terminal_size getcwd getcwdb getegid geteuid"
    " getgid getgrouplist getgroups getloadavg getlogin getpgid getpgrp getppid getpriority getresgid"
    " getresuid getsid getuid initgroups nice process_cpu_count sched_getaffinity setegid seteuid setgid"
    " setgroups setpriority setregid setresgid setresuid setreuid setuid sysconf times ttyname umask uname",
    pwd: "getpwall getpwnam getpwuid",
    grp: "getgrall getgrgid getgrnam",
    # It keeps what it has once found out.
    platform: "architecture freedesktop_os_release libc_ver platform uname",
}
_OPTIONAL_FUNCTIONS = {
    "_posixshmem": "shm_open shm_unlink",
    "_posixsubprocess": "fork_exec",
    "_socket": "if_indextoname if_nameindex if_nametoindex",
    "_uuid": "generate_time_safe",
    "resource": "getrlimit getrusage prlimit",
    "spwd": "getspall getspnam",
}
#: Libraries call these in pure work, as logging and strptime do. So only the tree's own calls count.
_OWN_CALLS = {os: "getpid", locale: "getdefaultlocale getlocale", time: "clock_gettime clock_gettime_ns"}

#: Reading the environment goes through these on its way.
_MAPPING_MODULES = (__name__, "os", "collections.abc")
_ENVIRONMENT_NAMES = frozenset(("environ", "environb", "getenv", "getenvb"))
#: These give their caller what they read in the environment.
_ENVIRONMENT_REPORTERS = ("getpass", "gettext", "posixpath", "shutil", "ssl", "tempfile", "urllib.request")

_PURE_FILES = ("/dev/null/", "/dev/urandom/", "/usr/share/zoneinfo/")
#: These look for source files that are not on this server, and manage without.
_SEARCHERS = ("ast", "inspect", "linecache", "salt.loader", "salt.loader.lazy", "saltern_bridge.sources")

_libraries: tuple[str, ...] = ()
_refuses_code = False


def is_library(path: str) -> bool:
    return f"{os.path.normpath(path)}/".startswith(_libraries)


def refuse_code(refused: bool) -> bool:
    """Sets whether the tree's code may compile text, which may be a request's. Gives the former setting."""
    global _refuses_code
    former, _refuses_code = _refuses_code, refused
    return former


def _callers() -> list[str]:
    """The modules between the tree's code and the guard, innermost first."""
    names = []
    for frame, _ in traceback.walk_stack(sys._getframe(1)):
        if frame.f_code.co_filename in link.tree_files:
            break
        name = frame.f_globals.get("__name__", "")
        if name != __name__:
            names.append(name)
    return names


def _is_importing(callers: list[str]) -> bool:
    return "importlib._bootstrap" in callers


def _touch(what: str) -> None:
    # Libraries look around as they load, as urllib3 does for IPv6. That says nothing about the minion.
    if active and not _is_importing(_callers()):
        link.stop("host", what)


def _read(path: Any) -> None:
    if not active or isinstance(path, int):
        return
    name = os.fsdecode("." if path is None else path)
    if is_library(name) or f"{name}/".startswith(_PURE_FILES):
        return
    callers = _callers()
    if _is_importing(callers):
        # A folder that the tree's code has added to sys.path is the minion's.
        if any(name.startswith(f"{entry}/") for entry in sys.path if not is_library(entry)):
            link.stop("host", _READS_FILES)
    # A SyntaxError looks for its line even in a file named <string>.
    elif name.startswith("<") or any(caller in _SEARCHERS for caller in callers):
        raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)
    else:
        link.stop("host", _READS_FILES)


def _audit(event: str, args: tuple[Any, ...]) -> None:
    if event not in _WATCHED or not active:
        return
    if event == "compile":
        if _refuses_code and not _callers():
            link.stop("unsupported", "compiles text, and Python in a request never runs on the server")
    elif event == "open":
        writes = args[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT)
        if writes and not isinstance(args[0], int) and args[0] != os.devnull:
            _touch(_READS_FILES)
        else:
            _read(args[0])
    elif event in _READING:
        _read(args[0])
    elif event != "sqlite3.connect" or args[0] != ":memory:":
        _touch(_EVENTS.get(event, _READS_FILES))


class _Checked:
    """No function, which would turn into a method where pathlib keeps it in a class."""

    def __init__(self, function: Callable[..., Any], check: Callable[..., None]) -> None:
        self.__wrapped__ = function
        self.__name__ = function.__name__
        self.check = check

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        self.check(*args, **kwargs)
        return self.__wrapped__(*args, **kwargs)


def _check_path(path: Any = None, *_args: Any, **_kwargs: Any) -> None:
    _read(path)


def _check_host(*_args: Any, **_kwargs: Any) -> None:
    _touch(_ASKS)


def _check_own_call(*_args: Any, **_kwargs: Any) -> None:
    if active and not _callers():
        _touch(_ASKS)


def _wrap(owner: object, names: str, check: Callable[..., None]) -> None:
    for name in names.split():
        if hasattr(owner, name):
            setattr(owner, name, _Checked(getattr(owner, name), check))


def _check_environment() -> None:
    """A library may read its own switches, which are the same on a minion, but not what it was handed."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__") in _MAPPING_MODULES:
        frame = frame.f_back
    if (
        frame.f_code.co_filename in link.tree_files
        or frame.f_globals.get("__name__") in _ENVIRONMENT_REPORTERS
        or _ENVIRONMENT_NAMES.isdisjoint(frame.f_code.co_names)
    ):
        _touch("reads the host's environment")


class _Environment(type(os.environ)):  # type: ignore[misc]
    def __getitem__(self, key: str | bytes) -> Any:
        _check_environment()
        return super().__getitem__(key)

    def __iter__(self) -> Iterator[str | bytes]:
        _check_environment()
        return iter(super().__iter__())

    def __len__(self) -> int:
        _check_environment()
        return int(super().__len__())

    def __repr__(self) -> str:
        _check_environment()
        return str(super().__repr__())


def _guarded_posix() -> ModuleType:
    """The module behind `os`, with the wrapped functions. Python's own imports keep the original."""
    guarded = ModuleType("posix")
    vars(guarded).update(vars(posix), environ=os.environb)
    vars(guarded).update((name, value) for name, value in vars(os).items() if isinstance(value, _Checked))
    return guarded


def install() -> None:
    global _libraries
    _libraries = tuple(f"{os.path.abspath(entry)}/" for entry in sys.path)
    _wrap(os, _PATH_FUNCTIONS, _check_path)
    # Python 3.10 has taken its own copies, if a .pth file has imported pathlib.
    _wrap(getattr(sys.modules.get("pathlib"), "_NormalAccessor", None), "stat", _check_path)
    for owner, names in _HOST_FUNCTIONS.items():
        _wrap(owner, names, _check_host)
    for name, names in _OPTIONAL_FUNCTIONS.items():
        with contextlib.suppress(ImportError):
            _wrap(importlib.import_module(name), names, _check_host)
    for owner, names in _OWN_CALLS.items():
        _wrap(owner, names, _check_own_call)
    # Code that has caught a stop must not wait before it tries again.
    _wrap(time, "sleep", lambda *_: link.check())
    os.environ.__class__ = os.environb.__class__ = _Environment
    sys.modules["posix"] = _guarded_posix()
    sys.addaudithook(_audit)
