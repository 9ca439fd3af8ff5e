"""Values as JSON. src/bridge/codec.ts lists the forms."""

import binascii
from collections import OrderedDict
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import Any

from . import heap, objects

_EXACT = 2**53
_KINDS: dict[str, type] = {"dict": dict, "odict": OrderedDict, "list": list, "set": set}
_TAGS = {kind: tag for tag, kind in _KINDS.items()}


def encode(values: Sequence[Any]) -> tuple[list[Any], list[Any]]:
    """The changed containers, and `values`."""
    changes = [[heap.numbers[heap.identity(changed)], *_contents(changed)] for changed in heap.changed()]
    encoded = _encode_all(values)
    heap.settle([])
    return changes, encoded


def _encode_all(values: Iterable[Any]) -> list[Any]:
    return [value if type(value) is str or value is None else _encode(value) for value in values]


def _contents(container: Any) -> list[Any]:
    return _encode_all(chain.from_iterable(container.items()) if isinstance(container, dict) else container)


def _encode(value: Any) -> Any:
    kind = type(value)
    if kind is bool:
        return value
    if kind is int:
        return value if -_EXACT < value < _EXACT else ["int", hex(abs(value)), value < 0]
    if issubclass(kind, (dict, list, set)):
        return _encode_container(value, kind)
    if kind is tuple:
        return ["tuple", *_encode_all(value)]
    if kind is float:
        return ["float", repr(value)]
    if kind is bytes:
        return ["bytes", binascii.b2a_base64(value).decode()]
    if kind is range and max(abs(value.start), abs(value.stop), abs(value.step)) < _EXACT // 2:
        return ["range", value.start, value.stop, value.step]
    if issubclass(kind, objects.Borrowed):
        return value.saltern_form()
    if issubclass(kind, tuple):
        return ["namedtuple", objects.lend(value), *_encode_all(value)]
    if issubclass(kind, str) and hasattr(kind, "__html__"):
        return ["markup", str.__str__(value)]
    if issubclass(kind, str) and kind.__str__ is str.__str__:
        return str.__str__(value)
    return objects.lend(value)


def _encode_container(value: Any, kind: type) -> list[Any]:
    number = heap.numbers.get(heap.identity(value))
    if number is not None:
        return ["ref", number]
    number = heap.add(value)
    if kind in _TAGS:
        return [_TAGS[kind], number, *_contents(value)]
    if isinstance(value, dict):
        return ["subdict", number, objects.lend(value), isinstance(value, OrderedDict), *_contents(value)]
    return ["list" if isinstance(value, list) else "set", number, *_contents(value)]


def decode(values: list[Any], changes: list[Any]) -> list[Any]:
    """Applies saltern's `changes`, and gives `values`."""
    rewritten = []
    for number, *contents in changes:
        container = heap.containers[number]
        items = _decode_all(contents)
        container.clear()
        rewritten.append(_fill(container, items))
    decoded = _decode_all(values)
    heap.settle(rewritten)
    return decoded


def _decode_all(forms: list[Any]) -> list[Any]:
    return [_decode(form) if type(form) is list else form for form in forms]


def _fill(container: Any, items: list[Any]) -> Any:
    if type(container) is dict:
        in_turn = iter(items)
        container.update(zip(in_turn, in_turn, strict=True))
    elif isinstance(container, list):
        container.extend(items)
    elif isinstance(container, set):
        container.update(items)
    else:
        # Not `update`, which adds up in a Counter.
        for at in range(0, len(items), 2):
            container[items[at]] = items[at + 1]
    return container


def _decode(form: list[Any]) -> Any:
    tag = form[0]
    if tag in _KINDS:
        container = _KINDS[tag]()
        heap.add(container, form[1])
        return _fill(container, [_decode(item) if type(item) is list else item for item in form[2:]])
    if tag == "ref":
        return heap.containers[form[1]]
    if tag == "tuple":
        return tuple(_decode_all(form[1:]))
    if tag == "float":
        return float(form[1])
    if tag == "int":
        return -int(form[1], 16) if form[2] else int(form[1], 16)
    if tag == "bytes":
        return binascii.a2b_base64(form[1])
    if tag == "range":
        return range(*form[1:])
    if tag == "markup":
        return objects.markup(form[1])
    if tag == "view":
        return getattr(_decode(form[2]), form[1])()
    if tag == "yours":
        return objects.lent[form[1]]
    return objects.borrow(form[1], form[2])
