"""Libraries that the minion may have and this interpreter lacks. Importing one works, and using it stops."""

import sys
from typing import Any, NoReturn

from . import link

#: No minion has these, so importing one fails here as it does there.
_PYTHON_2 = frozenset(
    "BaseHTTPServer ConfigParser Cookie HTMLParser Queue SocketServer StringIO UserDict __builtin__ cPickle"
    " cStringIO commands cookielib exceptions httplib md5 sets sha thread urllib2 urlparse xmlrpclib".split()
)
_WINDOWS = frozenset(("_winapi", "_winreg", "msvcrt", "nt", "winreg"))


def may_be_on_minion(name: str) -> bool:
    """Whether the module `name`, which was not found, belongs to a library that could be installed."""
    parent = sys.modules.get(name.rpartition(".")[0])
    # An installed library that lacks a part lacks it on the minion too.
    return name not in _PYTHON_2 and name not in _WINDOWS and not getattr(parent, "__file__", None)


def _is_loading() -> bool:
    """Whether the tree's code is still setting up a module or a class, and not running a function."""
    frame: Any = sys._getframe()
    while frame and frame.f_code.co_filename not in link.tree_files:
        frame = frame.f_back
    return frame is None or frame.f_locals is frame.f_globals or "__qualname__" in frame.f_locals


class Missing(type):
    """A missing library, or anything in it. Each is a class, so that code can derive from it and catch it."""

    library: str

    def saltern_lacks(cls) -> str:
        return cls.library

    def _stop(cls, *_args: Any) -> NoReturn:
        link.stop("library", cls.library)

    def __getattr__(cls, name: str) -> Any:
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        # With an exception under way it is most likely an `except library.Error`, which cannot match.
        return cls if _is_loading() or sys.exc_info()[0] else cls._stop()

    def __call__(cls, *_args: Any, **_kwargs: Any) -> Any:
        # A decorator or a client that a module makes as it loads harms only the functions that use it.
        return cls if _is_loading() else cls._stop()

    def __bool__(cls) -> bool:
        # `if requests:` asks whether the import worked, and `if requests.codes.ok:` something else.
        return True if cls.__name__ == "library" else cls._stop()

    def __getitem__(cls, _key: Any) -> Any:
        return cls()

    __hash__ = type.__hash__


class _Library(Missing):
    def __getattr__(cls, name: str) -> Any:
        super().__getattr__(name)
        return member(cls.library)


for _name in (
    "str repr format len iter contains int float index eq ne lt le gt ge add radd sub rsub mul rmul mod rmod"
    " or ror and rand instancecheck subclasscheck enter fspath setitem"
).split():
    setattr(Missing, f"__{_name}__", Missing._stop)


def member(library: str) -> Any:
    return Missing("member", (Exception,), {"library": library})


def module(library: str) -> Any:
    return _Library("library", (Exception,), {"library": library})
