"""Builds the values that terms.ts describes."""

from collections import OrderedDict

from markupsafe import Markup

BUILDERS = {
    "int": int,
    "float": float,
    "Markup": Markup,
    "bytes": lambda text: text.encode("latin-1"),
    "list": lambda *parts: list(parts),
    "tuple": lambda *parts: parts,
    "set": lambda *parts: set(parts),
    "range": range,
    "dict": lambda *parts: dict(zip(parts[::2], parts[1::2])),
    "OrderedDict": lambda *parts: OrderedDict(zip(parts[::2], parts[1::2])),
    "keys": lambda mapping: mapping.keys(),
    "items": lambda mapping: mapping.items(),
    "values": lambda mapping: mapping.values(),
}


def build(term):
    if not isinstance(term, list):
        return term
    return BUILDERS[term[0]](*map(build, term[1:]))
