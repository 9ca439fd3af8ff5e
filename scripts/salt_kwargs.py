"""Follows the `**kwargs` of a state's function to wherever Salt hands them on."""

import ast
import inspect
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

Function = Callable[..., Any]
# The execution functions of a name, one for each platform.
Lookup = Callable[[str], list[Function]]

DOCUMENTED = re.compile(r"^\s*- (\w+):", re.MULTILINE)
MOST_STEPS = 4


@cache
def tree_of(function: Function) -> ast.Module:
    """Under an `if`, so that a function that was defined with an indent parses too."""
    source = inspect.getsource(function)
    return ast.parse(f"if True:\n{source}" if source[0].isspace() else source)


def holds(value: ast.expr, names: set[str]) -> bool:
    """Whether an expression is one of `names`, or a copy such as `clean_kwargs(**kwargs)`."""
    match value:
        case ast.Name(name):
            return name in names
        case ast.Call(ast.Attribute(ast.Name(name), "copy")):
            return name in names
        case ast.Call(maker, args, keywords) if re.search("copy|clean|dict|filter", ast.unparse(maker)):
            return any(holds(part, names) for part in [*args, *(keyword.value for keyword in keywords)])
    return False


def callees(function: Function, call: ast.Call, lookup: Lookup) -> list[Function]:
    match call.func:
        case ast.Subscript(ast.Name("__salt__"), ast.Constant(str(name))):
            return lookup(name)
        case ast.Subscript(ast.Name("__utils__"), ast.Constant(str(name))):
            path = f"salt.utils.{name}"
        case _:
            path = ast.unparse(call.func)
    first, *rest = path.split(".")
    found = function.__globals__.get(first, sys.modules.get(first))
    for part in rest:
        found = getattr(found, part, None)
    return (
        [inspect.unwrap(found)] if inspect.isfunction(found) and found.__module__.startswith("salt.") else []
    )


def words_in(function: Function) -> Iterator[str]:
    """The texts that a function spells out, also through its module's tables."""
    for node in ast.walk(tree_of(function)):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        elif isinstance(node, ast.Name) and isinstance(
            table := function.__globals__.get(node.id), (dict, list, tuple)
        ):
            yield from (word for word in table if isinstance(word, str))


def taken_by(function: Function, name: str, lookup: Lookup, steps: int) -> Iterator[str]:
    """The keys that may be read from the dict that is called `name` in `function`."""
    nodes = list(ast.walk(tree_of(function)))
    names = {name}
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(copy)], value) if holds(value, names):
                names.add(copy)
    for node in nodes:
        match node:
            case (
                ast.Subscript(ast.Name(holder), key)
                | ast.Compare(key, [ast.In() | ast.NotIn()], [ast.Name(holder)])
                | ast.Call(ast.Attribute(ast.Name(holder), "get" | "pop"), [key, *_])
            ) if holder in names:
                yield from [str(key.value)] if isinstance(key, ast.Constant) else words_in(function)
            case ast.Call(_, args, keywords) if steps > 0:
                places: list[int | str | None] = [at for at, arg in enumerate(args) if holds(arg, names)]
                places += [keyword.arg for keyword in keywords if holds(keyword.value, names)]
                for place in places:
                    for callee in callees(function, node, lookup):
                        yield from handed_to(inspect.unwrap(callee), place, lookup, steps - 1)


def handed_to(callee: Function, place: int | str | None, lookup: Lookup, steps: int) -> Iterator[str]:
    """`place` is the position or the keyword of the dict in the call, or None where it is spread."""
    spec = inspect.getfullargspec(callee)
    if place is None:
        yield from spec.args + spec.kwonlyargs
        name = spec.varkw
    else:
        name = place if isinstance(place, str) else next(iter(spec.args[place:]), None)
    if name:
        yield from taken_by(callee, name, lookup, steps)


def handed_on(function: Function, lookup: Lookup) -> set[str]:
    """The further arguments that are read where a function's `**kwargs` go, or that its manual shows."""
    function = inspect.unwrap(function)
    spec = inspect.getfullargspec(function)
    if not spec.varkw:
        return set()
    words = set(taken_by(function, spec.varkw, lookup, MOST_STEPS))
    words.update(DOCUMENTED.findall(f"{function.__doc__}\n{function.__globals__['__doc__']}"))
    return {word for word in words if word.isidentifier() and word[0] != "_"} - set(spec.args)
