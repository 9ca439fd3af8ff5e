"""Salt's LazyLoader, for the tree's files alone."""

import functools
import importlib.util
import sys
from collections.abc import Callable, Iterable, Sequence
from types import FunctionType, ModuleType
from typing import Any

from . import link, missing, sources

BASE_NAME = "salt.loaded"

Function = Callable[..., Any]


class Loader:
    """The modules of one kind, by `module.function`. Each is loaded when a name may be in it."""

    def __init__(
        self,
        tag: str,
        folders: Sequence[str],
        pack: Callable[[ModuleType], dict[str, Any]],
        shared_folders: Sequence[str] = (),
    ) -> None:
        self.tag = tag
        self.pack = pack
        self.shared_folders = shared_folders
        self.functions: dict[str, Function] = {}
        #: Why a module is not loaded, and where that was decided if it is an error.
        self.missing_modules: dict[str, tuple[str, link.Places]] = {}
        #: The modules whose text we lack, or whose text does not tell. Each may define any function.
        self._unread: dict[str, link.Stop] = {}
        self._waiting: dict[str, str] = {}
        for folder in folders:
            for path in sorted(sources.files):
                name = path.removeprefix(f"{folder}/").removesuffix("/__init__.py").removesuffix(".py")
                if "/" not in name and not name.startswith("_"):
                    self._waiting.setdefault(name, folder)

    def find(self, key: str, reach: str = "all") -> Function | None:
        """`reach` says which files come before the one of Salt's that has the function, and so get loaded."""
        module = key.partition(".")[0]
        if key not in self.functions and module not in self.missing_modules:
            # As `_iter_files`: the file of that name, then those with the name in theirs, then all others.
            for name in sorted(self._waiting, key=lambda name: (name != module, module not in name)):
                is_reached = name == module or reach == "all" or (reach == "similar name" and module in name)
                if is_reached and name in self._waiting:
                    self._load(name, self._waiting.pop(name))
                if key in self.functions or module in self._unread:
                    break
        if key not in self.functions and module in self._unread:
            return _stopping(self._unread[module])
        return self.functions.get(key)

    def _load(self, name: str, folder: str) -> None:
        full_name = f"{BASE_NAME}.ext.{self.tag}.{name}"
        spec = sources.spec_at(full_name, f"{folder}/{name}")
        assert spec and spec.origin
        module = importlib.util.module_from_spec(spec)
        # The pillar and the states each load a package afresh, as the master and the minion do.
        for part in [part for part in sys.modules if part.startswith(f"{full_name}.")]:
            del sys.modules[part]
        sys.modules[full_name] = module
        with link.Attempt() as outcome:
            outer, sources.search_path = sources.search_path, [*self.shared_folders, folder]
            try:
                sources.run(module, spec.origin)
            finally:
                sources.search_path = outer
            vars(module).update(self.pack(module))
            names = self._names(module, name)
            link.check()
            self._add(module, names)
        if outcome.stop:
            self._add_undecided(name, spec.origin, outcome.stop)
        elif outcome.error:
            error = outcome.error
            failure = (f"{type(error).__name__}: {link.describe(error)}", link.places_of(error))
            for known_as in (name, vars(module).get("__virtualname__", name)):
                self.missing_modules[known_as] = failure

    def _names(self, module: ModuleType, name: str) -> list[str]:
        """As `_process_virtual`: what the module is called, or nothing if it does not load on this minion."""
        if isinstance(initialize := vars(module).get("__init__"), FunctionType):
            try:
                initialize(module.__opts__)
            except TypeError:
                pass
        virtual = vars(module).get("__virtual__")
        if not isinstance(virtual, FunctionType):
            return [name, *getattr(module, "__virtual_aliases__", ())]
        verdict = virtual()
        verdict, reason = verdict[:2] if isinstance(verdict, tuple) else (verdict, None)
        link.check()
        if not verdict:
            because = "" if reason is None else f": {reason}"
            self.missing_modules[name] = (f"its __virtual__ returned False{because}", [])
            return []
        virtualname = getattr(module, "__virtualname__", verdict)
        chosen = name if verdict == name or virtualname is True else virtualname
        return [chosen, *getattr(module, "__virtual_aliases__", ())]

    def _add(self, module: ModuleType, names: list[str]) -> None:
        members = vars(module)
        aliases = members.get("__func_alias__", {})
        for attribute in members.get("__load__", members.get("__all__", sorted(members))):
            function = members[attribute]
            if not attribute.startswith("_") and self._is_exported(function):
                self._define(names, [aliases.get(attribute, attribute)], function)

    def _is_exported(self, function: Any) -> bool:
        if isinstance(function, missing.Missing):
            # It may be a function that a missing library has decorated.
            return function.__name__ != "library"
        if not isinstance(function, (FunctionType, functools.partial)):
            return False
        return self.tag == "utils" or function.__module__.startswith(BASE_NAME)

    def _add_undecided(self, name: str, path: str, stop: link.Stop) -> None:
        """Only the minion can tell whether this module loads. It seems to, and its functions stop."""
        if not (sources.files[path] and path in sources.in_use):
            self._unread[name] = stop
            return
        # saltern reads in its text what it would define.
        names, functions, is_open = link.call("outline", path, name)
        self._define(names, functions, _stopping(stop))
        if is_open:
            self._unread.update(dict.fromkeys(names, stop))

    def _define(self, modules: Iterable[str], names: Sequence[str], function: Function) -> None:
        for module in modules:
            for name in names:
                self.functions.setdefault(f"{module}.{name}", function)


def _stopping(stop: link.Stop) -> Function:
    return lambda *_args, **_kwargs: link.resume(stop)
