"""Objects that are no plain data stay on their side, and the other side asks for each operation on them."""

import contextlib
import operator
import types
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from . import link

#: This side's objects that saltern holds, by their number.
lent: list[Any] = []

#: The missing libraries of which a placeholder is among the values of the next message.
lacking: list[str] = []

_numbers: dict[int, int] = {}
_borrowed: dict[int, "Proxy"] = {}
_keys: dict[Any, int] = {}

_TRAITS = ("len", "iter", "next", "getitem", "call", "missing", "html")
_ABSENT = object()


def lend(value: Any) -> list[Any]:
    if id(value) not in _numbers:
        _numbers[id(value)] = len(lent)
        lent.append(value)
    kind = type(value)
    if hasattr(kind, "saltern_lacks"):
        lacking.append(kind.saltern_lacks(value))
    traits = [name for name in _TRAITS if any(vars(base).get(f"__{name}__") for base in kind.__mro__)]
    return ["mine", _numbers[id(value)], kind.__name__, traits]


def _is_safe_attribute(value: Any, name: str) -> bool:
    """The rule of Jinja's sandbox. It also formats a string by its own rules, which is left out here."""
    if name.startswith("_") or isinstance(value, (types.CodeType, types.TracebackType, types.FrameType)):
        return False
    if isinstance(value, type):
        return name != "mro" and not (issubclass(value, str) and name.startswith("format"))
    if isinstance(value, (types.GeneratorType, types.CoroutineType, types.AsyncGeneratorType)):
        return not name.endswith(("_frame", "_code"))
    return not (isinstance(value, str) and name in ("format", "format_map"))


def _getattr(value: Any, name: str) -> tuple[Any, ...]:
    found = getattr(value, name, _ABSENT) if _is_safe_attribute(value, name) else _ABSENT
    return () if found is _ABSENT else (found,)


def _getitem(value: Any, key: Any) -> tuple[Any, ...]:
    # Jinja takes each of these for a missing item.
    with contextlib.suppress(AttributeError, LookupError, TypeError):
        return (value[key],)
    return ()


def _call(value: Any, args: tuple[Any, ...], kwargs: tuple[tuple[str, Any], ...]) -> Any:
    if getattr(value, "unsafe_callable", False) or getattr(value, "alters_data", False):
        raise TypeError(f"{value!r} is not safely callable")
    return value(*args, **dict(kwargs))


def _order(value: Any, other: Any) -> int | None:
    return -1 if value < other else 1 if value > other else 0 if value == other else None


def last_texts() -> tuple[Any, ...]:
    """How each lent object prints, for a reply that is written after this worker has gone."""
    texts = []
    for value in list(lent):
        pair: tuple[str, ...] = ()
        with link.Attempt() as outcome:
            pair = () if isinstance(value, (dict, tuple)) else (str(value), repr(value))
        texts.append(() if outcome.stop else pair)
    return tuple(texts)


OPERATIONS: dict[str, Callable[..., Any]] = {
    "str": str,
    "repr": repr,
    "bool": bool,
    "len": len,
    "int": int,
    "float": float,
    "format": format,
    "iter": iter,
    "take": lambda iterator, count: tuple(islice(iterator, count)),
    "contains": operator.contains,
    "eq": lambda value, other: bool(value == other),
    "order": _order,
    "key": lambda value: _keys.setdefault(value, len(_keys)),
    "getattr": _getattr,
    "getitem": _getitem,
    "slice": lambda value, *bounds: value[slice(*bounds)],
    "call": _call,
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
}


class Borrowed:
    """Stands for something that saltern holds."""

    def saltern_form(self) -> Any:
        """What goes over the link in its place."""
        raise NotImplementedError


class Proxy(Borrowed):
    """An object of the template's, such as a macro, a namespace or an undefined value."""

    def __init__(self, number: int) -> None:
        vars(self)["_number"] = number

    def saltern_form(self) -> Any:
        return ["yours", self._number]

    def _ask(self, operation: str, *values: Any) -> Any:
        return link.call("operate", operation, self, *values)

    def __str__(self) -> str:
        return str(self._ask("str"))

    def __repr__(self) -> str:
        return str(self._ask("repr"))

    def __bool__(self) -> bool:
        return bool(self._ask("bool"))

    def __len__(self) -> int:
        return int(self._ask("len"))

    def __iter__(self) -> Iterator[Any]:
        return iter(self._ask("list"))

    def __contains__(self, item: Any) -> bool:
        return bool(self._ask("contains", item))

    def __eq__(self, other: object) -> bool:
        return bool(self._ask("eq", other))

    def __hash__(self) -> int:
        return hash(self._number)

    def __getitem__(self, key: Any) -> Any:
        return self._ask("getitem", key)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._ask("getattr", name)

    def __setattr__(self, name: str, value: Any) -> None:
        link.stop("unsupported", f"sets an attribute of a template's {type(self).__name__}")

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._ask("call", args, tuple(kwargs.items()))

    def __deepcopy__(self, memo: object) -> "Proxy":
        return self


def borrow(number: int, type_name: str) -> Proxy:
    if number not in _borrowed:
        _borrowed[number] = type(type_name, (Proxy,), {})(number)
    return _borrowed[number]


class Markup(str):
    """Keeps the mark of safe text where MarkupSafe is not installed."""

    def __html__(self) -> "Markup":
        return self

    def __repr__(self) -> str:
        return f"Markup({super().__repr__()})"


def markup(text: str) -> Any:
    try:
        import markupsafe
    except ImportError:
        return Markup(text)
    return markupsafe.Markup(text)
