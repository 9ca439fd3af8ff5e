"""The tree's files, which come over the link, and their imports. Their paths are those of a stock minion."""

import ast
import builtins
import importlib.machinery
import posixpath
import sys
from collections.abc import Sequence
from types import CodeType, ModuleType
from typing import Any, NamedTuple

from . import link, missing

MOST_KEPT = 2000


class Compiled(NamedTuple):
    code: CodeType
    #: The lines of imports for which the code has another import to fall back on.
    optional_imports: frozenset[int]


#: The hash of each file by its path, or None for one whose text came with the request.
files: dict[str, str | None] = {}
#: The tree's part of sys.path.
search_path: Sequence[str] = ()
#: By path, the files that this request has compiled.
in_use: dict[str, Compiled] = {}

_kept: dict[tuple[str, str], Compiled] = {}
_new: list[tuple[str, str]] = []


def compiled(path: str) -> Compiled:
    link.tree_files.add(path)
    digest = files[path]
    if digest is None:
        link.stop("withheld", path)
    if (path, digest) not in _kept:
        _kept[path, digest] = _compile(path, link.call("source", path))
        _new.append((path, digest))
    in_use[path] = _kept[path, digest]
    return in_use[path]


def compiled_here() -> list[Any]:
    return [(key, tuple(_kept[key])) for key in _new]


def keep(entries: list[Any]) -> None:
    if len(_kept) > MOST_KEPT:
        _kept.clear()
    _kept.update((key, Compiled(*parts)) for key, parts in entries)


def _compile(path: str, text: str) -> Compiled:
    tree = ast.parse(text.removeprefix("\ufeff"), path)
    return Compiled(
        compile(tree, path, "exec", dont_inherit=True),
        frozenset(line for node in ast.walk(tree) if isinstance(node, ast.Try) for line in _optional(node)),
    )


def _imports(statements: Sequence[ast.AST]) -> list[tuple[int, str]]:
    return [
        (node.lineno, alias.asname or alias.name)
        for statement in statements
        for node in ast.walk(statement)
        if isinstance(node, (ast.Import, ast.ImportFrom))
        for alias in node.names
    ]


def _optional(attempt: ast.Try) -> list[int]:
    fallbacks = {name for _, name in _imports(attempt.handlers)}
    return [line for line, name in _imports(attempt.body) if name in fallbacks]


def _import(name: str, scope: Any = None, own: Any = None, members: Any = (), level: int = 0) -> Any:
    """`import` in the tree's code. A library's own imports fail as usual, since it is ready for that."""
    try:
        return builtins.__import__(name, scope, own, members, level)
    except ModuleNotFoundError as error:
        frame = sys._getframe(1)
        source = in_use.get(frame.f_code.co_filename)
        optional = source is not None and frame.f_lineno in source.optional_imports
        if level or optional or not error.name or not missing.may_be_on_minion(error.name):
            raise
        if members and "*" in members:
            link.stop("library", error.name)
        return missing.module(error.name)


_BUILTINS = {**vars(builtins), "__import__": _import}


class _Finder:
    """Finds the tree's modules. It comes last, as Salt puts a module's folder at the end of sys.path."""

    def find_spec(self, name: str, path: Sequence[str] | None, _target: object = None) -> Any:
        for folder in search_path if path is None else path:
            if spec := spec_at(name, posixpath.join(folder, name.rpartition(".")[2])):
                return spec
        asker = sys._getframe(1)
        while asker.f_back and asker.f_globals.get("__name__", "").startswith("importlib"):
            asker = asker.f_back
        # Only importlib's functions get here without `_import`, and they cannot be given a placeholder.
        if asker.f_code.co_filename in link.tree_files and missing.may_be_on_minion(name):
            link.stop("library", name)
        return None

    def create_module(self, _spec: object) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if module.__spec__ and module.__spec__.origin:
            run(module, module.__spec__.origin)


_FINDER: Any = _Finder()


def spec_at(name: str, stem: str) -> importlib.machinery.ModuleSpec | None:
    """The package or the module whose path, without an ending, is `stem`."""
    origin = next((path for path in (f"{stem}/__init__.py", f"{stem}.py") if path in files), None)
    if origin is None and not any(path.startswith(f"{stem}/") for path in files):
        return None
    spec = importlib.machinery.ModuleSpec(name, _FINDER, origin=origin)
    spec.submodule_search_locations = None if origin == f"{stem}.py" else [stem]
    return spec


def run(module: ModuleType, path: str) -> None:
    vars(module).update(__file__=path, __builtins__=_BUILTINS)
    exec(compiled(path).code, vars(module))
    # The module may have caught the stop. Its import must still fail, or others would use what it left.
    link.check()


def _no_host_folder(entry: str) -> Any:
    """Keeps Python from looking for a tree's package on this server, which may be a minion itself."""
    if not any(path.startswith(f"{entry}/") for path in files):
        raise ImportError(entry)
    return None


def install() -> None:
    sys.meta_path.append(_FINDER)
    sys.path_hooks.insert(0, _no_host_folder)
