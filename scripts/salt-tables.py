#!/usr/bin/env python3
"""Writes the tables of one Salt release: tables/RELEASE-{modules,runners,wheel,signatures,states}.json.

    $SALT_PYTHON scripts/salt-tables.py

They hold names and defaults only. Salt's loader would list just what this host can run, so each
file is imported without calling its `__virtual__`, and its source is read for what only another
platform would define. Files that load under one name, as those of `pkg` do, are joined.
"""

import ast
import difflib
import importlib
import inspect
import json
import logging
import re
import sys
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType

from salt_kwargs import Function, handed_on, tree_of

TABLES = Path(__file__).resolve().parent.parent / "tables"
MAKES_FUNCTIONS = re.compile(r"setattr\(sys\.modules\[__name__\]|globals\(\)\[\w+\] = ")
EXTENSION = re.compile(r"saltext[-.]([\w-]+)")
DEPRECATED = re.compile(r"^\.\. deprecated:: *([\d.]+)", re.MULTILINE)


@dataclass
class Module:
    """All that loads under one name."""

    functions: dict[str, list[Function]] = field(default_factory=dict)
    sources: list[ast.Module] = field(default_factory=list)
    # It makes more functions as it loads, from a library on the minion.
    open: bool = False
    extension: str | None = None
    # No file has its name.
    virtual: bool = True
    stems: list[str] = field(default_factory=list)


def import_file(name: str) -> ModuleType:
    """Imports a file of Salt's, with an empty stand-in for each library that this Python lacks."""
    while True:
        try:
            return importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not error.name or error.name.startswith("salt") or error.name in sys.modules:
                raise
            sys.modules[error.name] = ModuleType(error.name)


def results(value: ast.expr | None) -> Iterator[ast.expr]:
    """The expressions that a `return` may hand to the loader as a name or a truth value."""
    if isinstance(value, ast.Tuple):
        yield from results(value.elts[0])
    elif isinstance(value, ast.IfExp):
        yield from results(value.body)
        yield from results(value.orelse)
    elif isinstance(value, ast.BoolOp):
        for operand in value.values[-1:] if isinstance(value.op, ast.And) else value.values:
            yield from results(operand)
    elif value:
        yield value


def load_names(stem: str, module: ModuleType, tree: ast.Module) -> set[str]:
    """The names that a file can load under, by the rules of `LazyLoader._process_virtual`."""
    virtual = [n for n in tree.body if isinstance(n, ast.FunctionDef) and n.name == "__virtual__"]
    if not virtual:
        return {stem, *getattr(module, "__virtual_aliases__", ())}
    declared = getattr(module, "__virtualname__", None)
    names: set[str] = set()
    for node in ast.walk(virtual[-1]):
        match node:
            case ast.Assign([ast.Name("__virtualname__")], ast.Constant(str(renamed))):
                names.add(renamed)
        for result in results(node.value) if isinstance(node, ast.Return) else ():
            value = result.value if isinstance(result, ast.Constant) else True
            if isinstance(value, str):
                names.add(stem if value == stem else declared or value)
            elif value:
                names.add(declared or stem)
    return names and names | set(getattr(module, "__virtual_aliases__", ()))


def borrowed(module: ModuleType, tree: ast.Module) -> Iterator[tuple[str, Function]]:
    """What a file takes over from another on some platform, as `win_file` does from `file`."""
    imports = {
        alias.asname or alias.name: (node.module, alias.name)
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module
        for alias in node.names
    }
    for node in ast.walk(tree):
        match node:
            case ast.Assign([ast.Name(name)], ast.Call(maker, [ast.Name(source), *_])) if ast.unparse(
                maker
            ).endswith(("namespaced_function", "alias_function")):
                if hasattr(module, source):
                    yield name, getattr(module, source)
                else:
                    yield name, getattr(import_file(imports[source][0]), imports[source][1])


def public_functions(module: ModuleType, tree: ast.Module) -> dict[str, Function]:
    own: dict[str, Function] = {
        name: function
        for name, function in inspect.getmembers(module, inspect.isfunction)
        if function.__module__ == module.__name__
    }
    listed = getattr(module, "__load__", None) or getattr(module, "__all__", None)
    aliases = getattr(module, "__func_alias__", {})
    return {
        aliases.get(name, name): function
        for name, function in {**dict(borrowed(module, tree)), **own}.items()
        if not name.startswith("_") and (listed is None or name in listed)
    }


def extension_of(module: ModuleType, tree: ast.Module) -> str | None:
    """The extension that the file's deprecation notice names, in `__deprecated__` or a warning."""
    notices = [str(getattr(module, "__deprecated__", ""))] + [
        ast.unparse(node)
        for node in ast.walk(tree)
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("warn_until")
    ]
    found = EXTENSION.search(" ".join(notices))
    return f"saltext-{found[1]}" if found else None


def read_folder(kind: str) -> dict[str, Module]:
    modules: dict[str, Module] = {}
    folder = Path(import_file(f"salt.{kind}").__path__[0])
    for path in sorted([*folder.glob("[!_]*.py"), *folder.glob("*/__init__.py")]):
        stem = path.stem if path.parent == folder else path.parent.name
        module = import_file(f"salt.{kind}.{stem}")
        source = path.read_text(encoding="utf-8")
        tree = ast.parse(source)
        for name in load_names(stem, module, tree):
            entry = modules.setdefault(name, Module())
            entry.sources.append(tree)
            entry.virtual &= name != stem
            entry.stems.append(stem)
            entry.open |= bool(MAKES_FUNCTIONS.search(source))
            entry.extension = entry.extension or extension_of(module, tree)
            for fun, function in public_functions(module, tree).items():
                entry.functions.setdefault(fun, []).append(function)
    return {name: entry for name, entry in sorted(modules.items()) if entry.functions or entry.open}


def signature(function: Function) -> str:
    """Such as `name,mode=,replace=True,**`. None is left blank, and `...` is no plain literal."""
    parts = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.VAR_KEYWORD:
            parts.append("**")
        elif parameter.kind is parameter.VAR_POSITIONAL:
            continue
        elif parameter.default is parameter.empty:
            parts.append(parameter.name)
        elif parameter.default is None:
            parts.append(f"{parameter.name}=")
        else:
            # The interpreter's path is the minion's own.
            plain = isinstance(parameter.default, (int, float, str)) and parameter.default != sys.executable
            parts.append(f"{parameter.name}={repr(parameter.default) if plain else '...'}")
    return ",".join(parts)


def call_signature(function: Function) -> str:
    """Such as `path,mode=,*args,**kwargs`. A module's own decorator may add or drop any argument."""
    wrapper = function
    while hasattr(wrapper, "__wrapped__"):
        if "/utils/decorators/" not in wrapper.__code__.co_filename:
            return "*args,**kwargs"
        wrapper = wrapper.__wrapped__
    parts: list[str] = []
    for parameter in inspect.signature(function).parameters.values():
        if parameter.kind is parameter.KEYWORD_ONLY and not any(part[0] == "*" for part in parts):
            parts.append("*")
        stars = {parameter.VAR_POSITIONAL.name: "*", parameter.VAR_KEYWORD.name: "**"}.get(
            parameter.kind.name, ""
        )
        parts.append(f"{stars}{parameter.name}{'' if parameter.default is parameter.empty else '='}")
    return ",".join(parts)


def call_signatures(module: Module) -> dict[str, object]:
    """Each function's signatures, one for each platform that differs, with `|` between them."""
    return {
        fun: "|".join(sorted({call_signature(variant) for variant in variants}))
        for fun, variants in sorted(module.functions.items())
    }


def keys_read(tree: ast.AST) -> Iterator[str]:
    """The keys that the code looks up in `kwargs`."""
    for node in ast.walk(tree):
        match node:
            case (
                ast.Subscript(ast.Name("kwargs"), ast.Constant(str(key)))
                | ast.Compare(ast.Constant(str(key)), _, [ast.Name("kwargs")])
                | ast.Call(ast.Attribute(ast.Name("kwargs"), "get" | "pop"), [ast.Constant(str(key)), *_])
            ):
                yield key


def extra_arguments(state: Module, modules: dict[str, Module]) -> list[str]:
    """What a state module takes from `**kwargs`, itself or in a function that it hands them to."""
    names: set[str] = set()
    for tree in state.sources:
        names.update(keys_read(tree))
        for node in ast.walk(tree):
            match node:
                case ast.Call(
                    ast.Subscript(ast.Name("__salt__"), ast.Constant(str(callee))),
                    _,
                    [*_, ast.keyword(None)],
                ):
                    module, _, fun = callee.partition(".")
                    for function in modules.get(module, Module()).functions.get(fun, []):
                        names.update(inspect.signature(function).parameters)
                        names.update(keys_read(tree_of(function)))
    return sorted(name for name in names if name.isidentifier() and not name.startswith("_"))


def lookalikes(state: Module, modules: dict[str, Module]) -> dict[str, list[str]]:
    """By function, the further arguments that it may use and that could be taken for a slip of another."""

    def lookup(name: str) -> list[Function]:
        module, _, fun = name.partition(".")
        return modules.get(module, Module()).functions.get(fun, [])

    extras, reads = extra_arguments(state, modules), own_reads(state)
    found = {}
    for fun, variants in sorted(state.functions.items()):
        own = [name for variant in variants for name in inspect.signature(variant).parameters]
        real = [*own, *reads.get(fun, []), "names"]
        # The manual's examples also have requisites, whose keys are the names of modules.
        words = {word for variant in variants for word in handed_on(variant, lookup)} - {
            *extras,
            *real,
            *modules,
        }
        found[fun] = sorted(word for word in words if difflib.get_close_matches(word, real, cutoff=0.75))
    return {fun: words for fun, words in found.items() if words}


def own_reads(state: Module) -> dict[str, list[str]]:
    """What each function reads from its own `**kwargs`, as `file.directory` does `mode`."""
    reads = {
        fun: {key for v in variants for key in keys_read(tree_of(v)) if key[:1] != "_"}
        for fun, variants in sorted(state.functions.items())
    }
    return {fun: sorted(keys) for fun, keys in reads.items() if keys}


def deprecations(state: Module) -> dict[str, str]:
    """The release since which Salt has called a function, or its whole file, deprecated."""
    since = {}
    for fun, variants in sorted(state.functions.items()):
        docs = [f"{inspect.getdoc(v)}\n{inspect.getdoc(inspect.getmodule(v))}" for v in variants]
        notices = [found[1] for doc in docs if (found := DEPRECATED.search(doc))]
        if len(notices) == len(variants):
            since[fun] = notices[0]
    return since


def describe(module: Module, functions: object, **more: object) -> dict[str, object]:
    file = module.stems[0] if module.virtual and len(module.stems) == 1 else None
    facts = {"open": module.open, "extension": module.extension, "file": file, **more}
    return {**{key: value for key, value in facts.items() if value}, "functions": functions}


def write(path: Path, modules: dict[str, dict[str, object]], **more: object) -> None:
    """One line for each module, so that a new release of Salt gives a readable diff."""

    def line(key: str, value: object) -> str:
        return f"{json.dumps(key)}:{json.dumps(value, separators=(',', ':'))}"

    body = ",\n".join(line(name, entry) for name, entry in modules.items())
    head = "".join(f"{line(key, value)},\n" for key, value in more.items())
    path.write_text(f'{{{head}"modules":{{\n{body}\n}}}}\n', encoding="utf-8")


def main() -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.CRITICAL)
    version = import_file("salt.version").__version__
    release = version.split(".")[0]
    modules, states = read_folder("modules"), read_folder("states")
    callable_kinds = {"modules": modules, "runners": read_folder("runners"), "wheel": read_folder("wheel")}
    for kind, found in callable_kinds.items():
        write(
            TABLES / f"{release}-{kind}.json",
            {name: describe(m, sorted(m.functions), virtual=m.virtual) for name, m in found.items()},
            salt=version,
        )
    write(
        TABLES / f"{release}-signatures.json",
        {
            f"{kind}/{name}": call_signatures(module)
            for kind, found in callable_kinds.items()
            for name, module in found.items()
        },
        salt=version,
    )
    write(
        TABLES / f"{release}-states.json",
        {
            name: describe(
                state,
                {
                    fun: sorted({signature(variant) for variant in variants})
                    for fun, variants in sorted(state.functions.items())
                },
                extras=extra_arguments(state, modules),
                lookalikes=lookalikes(state, modules),
                reads=own_reads(state),
                deprecated=deprecations(state),
            )
            for name, state in states.items()
        },
        salt=version,
        keywords=sorted(import_file("salt.state").STATE_INTERNAL_KEYWORDS),
    )


if __name__ == "__main__":
    main()
