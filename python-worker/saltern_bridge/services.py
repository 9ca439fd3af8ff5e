"""What saltern asks of a worker. Keyword arguments come as pairs."""

import functools
import importlib
import io
import posixpath
import random
import sys
from collections.abc import Callable, Sequence
from types import ModuleType
from typing import Any

from . import clock, dunders, guard, link, objects, output, sources
from .loader import Function, Loader

Pairs = tuple[tuple[str, Any], ...]

_TAGS = {"modules": "module", "renderers": "render", "tops": "top"}


class Side:
    """The loaders of one minion, or of the master as it compiles that minion's pillar."""

    def __init__(
        self, folders: dict[str, tuple[str, ...]], files: dict[str, str | None], prefers_module_opts: bool
    ) -> None:
        self.prefers_module_opts = prefers_module_opts
        self.folders = folders
        self.files = files
        self._outer: list[tuple[dict[str, str | None], Sequence[str]]] = []
        self.loaders: dict[str, Loader] = {}
        self.pack: dict[str, Any] = {
            "__salt__": dunders.Functions(dunders.execution_function),
            "__utils__": dunders.Functions(lambda name: dunders.utility(self.loader("utils"), name)),
            "__grains__": dunders.NamedLoaderContext("grains"),
            "__pillar__": dunders.NamedLoaderContext("pillar"),
            "__context__": dunders.Context(),
            "__proxy__": {},
        }

    def loader(self, kind: str) -> Loader:
        if kind not in self.loaders:
            tag = _TAGS.get(kind, kind)
            self.loaders[kind] = Loader(tag, self.folders[kind], self._pack, self.folders["utils"])
        return self.loaders[kind]

    def _pack(self, module: ModuleType) -> dict[str, Any]:
        opts = dunders.Opts(vars(module).get("__opts__", {}), self.prefers_module_opts)
        return {**self.pack, "__opts__": opts}

    def __enter__(self) -> "Side":
        self._outer.append((sources.files, sources.search_path))
        sources.files, sources.search_path = self.files, self.folders["utils"]
        return self

    def __exit__(self, *_exception: object) -> None:
        sources.files, sources.search_path = self._outer.pop()
        output.flush()


_sides: list[Side] = []


def _add_side(folders: Pairs, files: Pairs, now: float | None, seed: Any, prefers_module_opts: bool) -> int:
    if now is not None:
        clock.fix(now)
    if seed is not None:
        random.seed(seed)
    _sides.append(Side(dict(folders), dict(files), prefers_module_opts))
    return len(_sides) - 1


def _find(number: int, kind: str, name: str, reach: str) -> Any:
    """True, or why the function's module is not loaded and where it failed, or False."""
    with _sides[number] as side:
        loader = side.loader(kind)
        if loader.find(name, reach):
            return True
        reason, places = loader.missing_modules.get(name.partition(".")[0], (None, []))
        return reason is not None and (reason, *places[:1])


def _function(side: Side, kind: str, name: str) -> Function:
    function = side.loader(kind).find(name)
    assert function
    return function


def _call(number: int, kind: str, name: str, args: tuple[Any, ...], kwargs: Pairs) -> Any:
    with _sides[number] as side:
        return _function(side, kind, name)(*args, **dict(kwargs))


def _builtin(kind: str, name: str) -> Any:
    """What a module has marked as a Jinja filter, test or global, unless it wants Jinja's own objects."""
    decorator = getattr(importlib.import_module("salt.utils.decorators.jinja"), f"jinja_{kind}")
    function = getattr(decorator, f"salt_jinja_{kind}s").get(name)
    return None if hasattr(function, "jinja_pass_arg") else function


def _call_builtin(number: int, kind: str, name: str, args: tuple[Any, ...], kwargs: Pairs) -> Any:
    with _sides[number]:
        return _builtin(kind, name)(*args, **dict(kwargs))


def _as_stage(value: Any) -> Any:
    """Salt's renderers pass text to one another as a file."""
    return value.getvalue() if isinstance(value, io.StringIO) else value


def _as_result(value: Any) -> tuple[bool, Any]:
    """Whether it is a file matters, since Salt's `jinja` takes a string for a path."""
    return isinstance(value, io.StringIO), _as_stage(value)


def _from_stage(is_text: bool, value: Any) -> Any:
    return io.StringIO(value) if is_text else value


def _other_renderer(name: str, data: Any, *_args: Any, argline: str = "", **_kwargs: Any) -> Any:
    return _from_stage(*link.call("render", name, _as_stage(data), argline))


def _renderers() -> dunders.Functions:
    return dunders.Functions(lambda name: functools.partial(_other_renderer, name))


def _render(number: int, name: str, stage: Any, args: tuple[Any, ...], kwargs: Pairs, mounted: bool) -> Any:
    former = guard.refuse_code(not mounted)
    try:
        with _sides[number] as side:
            render = _function(side, "renderers", f"{name}.render")
            return _as_result(render(_from_stage(*stage), *args, renderers=_renderers(), **dict(kwargs)))
    finally:
        guard.refuse_code(former)


def _run_file(number: int, path: str, digest: str, variables: Pairs) -> Any:
    """As `salt.utils.templates.py`: the file is run first, and gets its variables only before `run()`."""
    with _sides[number] as side:
        sources.files = {**side.files, path: digest}
        module = ModuleType(posixpath.basename(path).partition(".")[0])
        # A dataclass looks up its module. Salt would also replace a library of that name, which nobody wants.
        added = sys.modules.setdefault(module.__name__, module) is module
        try:
            sources.run(module, path)
        finally:
            if added:
                del sys.modules[module.__name__]
        given = {name: side.pack[f"__{name}__"] for name in ("salt", "grains", "pillar")}
        for name, value in {**given, "opts": dunders.Opts({})}.items():
            vars(module).update({name: value, f"__{name}__": value})
        vars(module).update(variables)
        return _as_result(module.run())


SERVICES: dict[str, Callable[..., Any]] = {
    "begin": link.limit_time,
    # For a call that would get an unknown value.
    "skip": lambda *_: None,
    "add_side": _add_side,
    "find": _find,
    "call": _call,
    "has_builtin": lambda _number, kind, name: _builtin(kind, name) is not None,
    "call_builtin": _call_builtin,
    "render": _render,
    "run_file": _run_file,
    "operate": lambda name, *values: objects.OPERATIONS[name](*values),
    "last_texts": objects.last_texts,
}
