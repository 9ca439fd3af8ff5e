"""`__salt__`, `__pillar__` and their kin. As in Salt they are no dicts, so they can fetch entry by entry."""

import copy
import functools
import importlib
from collections.abc import Callable, Iterator, MutableMapping
from types import SimpleNamespace
from typing import Any

from . import link, objects
from .loader import Function, Loader


class NamedLoaderContext(objects.Borrowed, MutableMapping[Any, Any]):
    """The grains, the pillar or the opts of the render that is calling."""

    def __init__(self, name: str) -> None:
        self.name = name

    def saltern_form(self) -> Any:
        return ["root", self.name]

    def value(self) -> Any:
        return link.call("echo", NamedLoaderContext(self.name))

    def _entry(self, key: Any) -> tuple[Any, ...]:
        link.in_use.add((self.name, key))
        entry: tuple[Any, ...] | None = link.fetched.get((self.name, key))
        if entry is None:
            entry = link.fetched[self.name, key] = link.call("entry", self.name, key)
        return entry

    def __getitem__(self, key: Any) -> Any:
        entry = self._entry(key)
        if not entry:
            raise KeyError(key)
        return entry[0]

    def __setitem__(self, key: Any, value: Any) -> None:
        self.value()[key] = value
        link.fetched.clear()

    def __delitem__(self, key: Any) -> None:
        del self.value()[key]
        link.fetched.clear()

    def __iter__(self) -> Iterator[Any]:
        return iter(self.value())

    def __len__(self) -> int:
        return len(self.value())

    def copy(self) -> Any:
        return self.value().copy()

    def __deepcopy__(self, memo: object) -> Any:
        # Salt's copy still stands for the same data.
        return self


class Opts(NamedLoaderContext):
    """`__opts__`, which in Salt is each module's own dict, joined with the defaults that it has set."""

    def __init__(self, defaults: dict[Any, Any], defaults_win: bool = False) -> None:
        super().__init__("opts")
        self._defaults = defaults
        self._fixed = defaults if defaults_win else {}
        self._own: dict[Any, Any] | None = None

    @property  # type: ignore[misc]
    def __class__(self) -> type:
        return dict

    def value(self) -> Any:
        if self._own is None:
            self._own = {**self._defaults, **super().value(), **self._fixed}
        return self._own

    def _entry(self, key: Any) -> tuple[Any, ...]:
        known = self._defaults if self._own is None else self._own
        asks_minion = self._own is None and key not in self._fixed
        return (asks_minion and super()._entry(key)) or ((known[key],) if key in known else ())

    def __deepcopy__(self, memo: Any) -> Any:
        return copy.deepcopy(self.value(), memo)

    def __repr__(self) -> str:
        return repr(self.value())


class Context(dict[Any, Any]):
    """`__context__`."""

    def value(self) -> "Context":
        return self


class Functions(MutableMapping[str, Function]):
    """`__salt__`, `__utils__` or the renderers: functions by name, also as `__salt__.module.function`."""

    def __init__(self, find: Callable[[str], Function | None]) -> None:
        self._find = find
        self._known: dict[str, Function | None] = {}

    def value(self) -> "Functions":
        return self

    def __getitem__(self, name: str) -> Function:
        function = self._known.get(name) or (self._find(name) if isinstance(name, str) else None)
        if function is None:
            raise KeyError(name)
        self._known[name] = function
        return function

    def __setitem__(self, name: str, function: Function) -> None:
        link.stop("unsupported", "adds a function to one of Salt's loaders")

    def __delitem__(self, name: str) -> None:
        link.stop("unsupported", "removes a function from one of Salt's loaders")

    def __iter__(self) -> Iterator[str]:
        link.stop("host", "lists the minion's functions")

    def __len__(self) -> int:
        return len(list(iter(self)))

    def __bool__(self) -> bool:
        return True

    def __getattr__(self, module: str) -> Any:
        if module.startswith("_"):
            raise AttributeError(module)
        return _LoadedMod(functions=self, module=module)


class _LoadedMod(SimpleNamespace):
    def __getattr__(self, name: str) -> Function:
        try:
            found: Function = self.functions[f"{self.module}.{name}"]
        except KeyError:
            raise AttributeError(f"No attribute by the name of {name} was found on {self.module}") from None
        return found


def _call(name: str, /, *args: Any, **kwargs: Any) -> Any:
    return link.call("call", name, args, tuple(kwargs.items()))


def execution_function(name: str) -> Function | None:
    """The tree's own functions go through saltern too, so that an answer can stand in for one of them."""
    return functools.partial(_call, name) if link.call("has", name) else None


def utility(loader: Loader, name: str) -> Function | None:
    """One of the tree's `_utils`, or else one of Salt's."""
    own = loader.find(name)
    module, _, function = name.partition(".")
    if (
        own
        or module in loader.missing_modules
        or any(key.startswith(f"{module}.") for key in loader.functions)
    ):
        return own
    try:
        return getattr(importlib.import_module(f"salt.utils.{module}"), function, None)
    except ImportError:
        return None
