"""The dicts, lists and sets that both sides hold, and which of them the tree's code has changed.

They are real ones, since code asks for `type(value) == list`, so no method tells of a change. Each message
therefore compares all of them with how they last were.
"""

import sys
from typing import Any

from .batch import Batch

#: A change makes a whole batch be noted again, and each batch adds a little to every message.
BATCH = 200
#: Sending a container again costs about as much as this many comparisons, so an unused one is kept that long.
MESSAGES_PER_PRUNING = 256

#: As `id`, whose every call would go to the guard's audit hook.
identity = object.__hash__

#: saltern numbers its containers from 1 upwards, and this side from -1 downwards.
containers: dict[int, Any] = {}
#: By `identity`.
numbers: dict[int, int] = {}

_last_number = 0
_messages = 0
_unwatched: list[Any] = []
_batches: list[Batch] = []
_batch_of: dict[int, Batch] = {}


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
    if rewritten:
        for batch in {_batch_of[identity(container)] for container in rewritten}:
            batch.note()
    for start in range(0, len(_unwatched), BATCH):
        _watch(_unwatched[start : start + BATCH])
    _unwatched.clear()


def _watch(members: list[Any]) -> None:
    if not _batches or len(_batches[-1].members) >= BATCH:
        _batches.append(Batch())
    batch = _batches[-1]
    batch.extend(members)
    for member in members:
        _batch_of[identity(member)] = batch


def changed() -> list[Any]:
    global _messages
    _messages += 1
    found = []
    for batch in _batches:
        found += batch.changed()
    return found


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
