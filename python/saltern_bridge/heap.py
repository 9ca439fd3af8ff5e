"""The dicts, lists and sets that both sides hold, and which of them the tree's code has changed.

They are real ones, since code asks for `type(value) == list`, so no method tells of a change. Each message
therefore compares all of them with how they last were. That runs in C, a batch at a time.
"""

import gc
import operator
import sys
from itertools import chain
from typing import Any

BATCH = 200
#: Sending a container again costs about as much as this many comparisons, so an unused one is kept that long.
MESSAGES_PER_PRUNING = 64

#: As `id`, whose every call would go to the guard's audit hook.
identity = object.__hash__

#: saltern numbers its containers from 1 upwards, and this side from -1 downwards.
containers: dict[int, Any] = {}
#: By `identity`.
numbers: dict[int, int] = {}

_last_number = 0
_messages = 0
_unwatched: list[Any] = []
_batches: list["_Batch"] = []
_batch_of: dict[int, "_Batch"] = {}


def _is_same(old: list[Any], new: list[Any]) -> bool:
    # Not ==, by which 1 is True, and a copy is its original.
    return len(old) == len(new) and all(map(operator.is_, old, new))


class _Batch:
    def __init__(self) -> None:
        self.members: list[Any] = []
        self.dicts: list[Any] = []
        self.sizes: list[int] = []
        self.keys: list[Any] = []
        self.contents: list[list[Any]] = []
        self.all_contents: list[Any] = []

    def extend(self, members: list[Any]) -> None:
        dicts = [member for member in members if isinstance(member, dict)]
        contents = list(map(gc.get_referents, members))
        self.members += members
        self.dicts += dicts
        self.sizes += map(len, members)
        self.keys += chain.from_iterable(dicts)
        self.contents += contents
        self.all_contents += chain.from_iterable(contents)

    def note(self) -> None:
        members = self.members
        _Batch.__init__(self)
        self.extend(members)

    def changed(self) -> list[Any]:
        if (
            _is_same(self.all_contents, gc.get_referents(*self.members))
            and self.sizes == list(map(len, self.members))
            and self.keys == list(chain.from_iterable(self.dicts))
        ):
            return []
        found = []
        start = 0
        for member, size, contents in zip(self.members, self.sizes, self.contents, strict=True):
            end = start + size if isinstance(member, dict) else start
            same_keys = end == start or self.keys[start:end] == list(member)
            if not (same_keys and _is_same(contents, gc.get_referents(member))):
                found.append(member)
            start = end
        self.note()
        return found


def add(container: Any, number: int | None = None) -> int:
    global _last_number
    if number is None:
        number = _last_number = _last_number - 1
    containers[number] = container
    numbers[identity(container)] = number
    _unwatched.append(container)
    return number


def settle(rewritten: list[Any]) -> None:
    """Takes the new containers, and those that saltern has `rewritten`, as both sides now have them."""
    for batch in {_batch_of[identity(container)] for container in rewritten}:
        batch.note()
    for start in range(0, len(_unwatched), BATCH):
        if not _batches or len(_batches[-1].members) >= BATCH:
            _batches.append(_Batch())
        members = _unwatched[start : start + BATCH]
        _batches[-1].extend(members)
        _batch_of.update(dict.fromkeys(map(identity, members), _batches[-1]))
    _unwatched.clear()


def changed() -> list[Any]:
    global _messages
    _messages += 1
    return [container for batch in _batches for container in batch.changed()]


def is_due_for_pruning() -> bool:
    return _messages >= MESSAGES_PER_PRUNING


def _references(table: dict[int, Any], number: int) -> int:
    return sys.getrefcount(table[number])


_ONLY_IN_TABLE = _references({0: []}, 0)


def prune() -> list[int]:
    """Now and then forgets the containers that no code here holds, and gives their numbers."""
    global _messages
    if not is_due_for_pruning():
        return []
    _messages = 0
    _batches.clear()
    _batch_of.clear()
    forgotten = []
    # A container comes before those inside it, which are free once it is gone.
    for number in list(containers):
        if _references(containers, number) == _ONLY_IN_TABLE:
            del numbers[identity(containers.pop(number))]
            forgotten.append(number)
    _unwatched.extend(containers.values())
    settle([])
    return forgotten
