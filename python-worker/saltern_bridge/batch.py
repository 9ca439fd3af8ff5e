"""Tells which of some dicts, lists and sets have changed, by comparing all that they hold."""

import gc
import operator
from itertools import chain
from typing import Any


def _is_same(old: list[Any], new: list[Any]) -> bool:
    # Not ==, by which 1 is True, and a copy is its original.
    return len(old) == len(new) and all(map(operator.is_, old, new))


def _values_of(dicts: list[Any]) -> list[Any]:
    return list(chain.from_iterable(map(dict.values, dicts)))


class Batch:
    def __init__(self) -> None:
        self.members: list[Any] = []
        self.dicts: list[Any] = []
        self.sizes: list[int] = []
        self.keys: list[Any] = []
        self.contents: list[list[Any]] = []
        self.all_contents: list[Any] = []
        #: Since Python 3.13 the collector does not list the values of an instance's own dict.
        self.opaque: list[Any] = []
        self.opaque_values: list[Any] = []

    def extend(self, members: list[Any]) -> None:
        dicts = [member for member in members if isinstance(member, dict)]
        contents = list(map(gc.get_referents, members))
        self.members += members
        self.dicts += dicts
        self.sizes += map(len, members)
        self.keys += chain.from_iterable(dicts)
        self.contents += contents
        self.all_contents += chain.from_iterable(contents)
        opaque = [
            member
            for member, listed in zip(members, contents, strict=True)
            if len(listed) < len(member) and type(member) is dict
        ]
        self.opaque += opaque
        self.opaque_values += _values_of(opaque)

    def note(self) -> None:
        members = self.members
        Batch.__init__(self)
        self.extend(members)

    def changed(self) -> list[Any]:
        found = [] if _is_same(self.opaque_values, _values_of(self.opaque)) else self.opaque.copy()
        if (
            not found
            and _is_same(self.all_contents, gc.get_referents(*self.members))
            and self.sizes == list(map(len, self.members))
            and self.keys == list(chain.from_iterable(self.dicts))
        ):
            return []
        start = 0
        for member, size, contents in zip(self.members, self.sizes, self.contents, strict=True):
            end = start + size if isinstance(member, dict) else start
            same_keys = end == start or self.keys[start:end] == list(member)
            if not (same_keys and _is_same(contents, gc.get_referents(member))):
                found.append(member)
            start = end
        self.note()
        return found
