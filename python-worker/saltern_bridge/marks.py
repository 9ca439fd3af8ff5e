"""Tells which of some plain dicts and lists have changed, many times as fast as batch.py can.

CPython gives a dict a new version at each change (PEP 509), and keeps a list as an array of addresses. Both
can be read in place. Containers that were made together lie side by side, so a few views of memory cover them
all. Nothing is written there.
"""

import sys
from collections.abc import Iterator
from typing import Any

from .batch import is_same

_WORD = 8
#: In words. After an object's header come its size, then a dict's version or the address of a list's array.
_SIZE = 2
_VERSION = _ARRAY = 3
#: Where a dict points to its values if an instance owns them. Those can change under the same version.
_SHARED_VALUES = 5
#: From one dict or list to the next, where nothing lies between them.
_STRIDE = 8

#: Half of an object's address in words. Every call of `id` would go to the guard's audit hook.
_half_address = object.__hash__


def _all_memory() -> memoryview | None:
    """Nothing unless the interpreter has the layout above. Python 3.14 has dropped the versions."""
    probe: list[None] = []
    layout = (object.__basicsize__, tuple.__itemsize__, 2 * _half_address(probe) * _WORD)
    if sys.version_info >= (3, 14) or layout != (_SIZE * _WORD, _WORD, id(probe)):
        return None
    try:
        import ctypes
    except ImportError:
        return None
    everything = (ctypes.c_char * (sys.maxsize // _WORD * _WORD)).from_address(0)
    return memoryview(everything).cast("B").cast("Q").toreadonly()


_WORDS: Any = _all_memory()


def can_watch(container: Any) -> bool:
    if _WORDS is None:
        return False
    kind = type(container)
    return kind is list or (kind is dict and not _WORDS[2 * _half_address(container) + _SHARED_VALUES])


def _heads(addresses: list[int]) -> Iterator[memoryview]:
    """Views of the two words after each object's header. They leave out its changing count of references."""
    addresses.sort()
    first = addresses[0]
    for last, following in zip(addresses, [*addresses[1:], 0], strict=True):
        if following == last + _STRIDE:
            continue
        if first == last:
            yield _WORDS[first + _SIZE : first + _VERSION + 1]
        else:
            yield _WORDS[first + _SIZE : last + _STRIDE : _STRIDE]
            yield _WORDS[first + _VERSION : last + _STRIDE : _STRIDE]
        first = following


def _arrays(spans: list[tuple[int, int]]) -> Iterator[memoryview]:
    """Views of lists' items. An array of an odd length has one word to spare before the next."""
    spans.sort()
    start = end = 0
    for begins, ends in spans:
        if begins > end + 1:
            if end:
                yield _WORDS[start:end]
            start = begins
        end = ends
    if end:
        yield _WORDS[start:end]


def _snapshot(view: memoryview) -> memoryview:
    return memoryview(view.tobytes()).cast("Q")


class Marks:
    """As a `Batch`, but a dict that was changed and changed back counts as changed."""

    def __init__(self) -> None:
        self.members: list[Any] = []
        #: For each member: a dict's version, or a copy of a list. The copy keeps the old items alive, so that
        #: no new object can take the address of one.
        self._states: list[int | list[Any]] = []
        self._heads: list[memoryview] = []
        self._old_heads: list[memoryview] = []
        self._arrays: list[memoryview] = []
        self._old_arrays = b""

    def extend(self, members: list[Any]) -> None:
        addresses = [2 * _half_address(member) for member in members]
        spans = []
        for member, address in zip(members, addresses, strict=True):
            if type(member) is dict:
                self._states.append(_WORDS[address + _VERSION])
                continue
            self._states.append(member.copy())
            if member:
                array = _WORDS[address + _ARRAY] // _WORD
                spans.append((array, array + len(member)))
        self.members += members
        heads = list(_heads(addresses))
        self._heads += heads
        self._old_heads += map(_snapshot, heads)
        if spans:
            arrays = list(_arrays(spans))
            self._arrays += arrays
            self._old_arrays += b"".join(arrays)

    def note(self) -> None:
        members = self.members
        Marks.__init__(self)
        self.extend(members)

    def changed(self) -> list[Any]:
        # The heads come first, since an array may be read only while its list still points to it.
        if self._heads == self._old_heads and b"".join(self._arrays) == self._old_arrays:
            return []
        found = [
            member
            for member, state in zip(self.members, self._states, strict=True)
            if (
                _WORDS[2 * _half_address(member) + _VERSION] != state
                if isinstance(state, int)
                else not is_same(state, member)
            )
        ]
        self.note()
        return found
