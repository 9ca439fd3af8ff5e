"""Runs the calls that serializable.ts describes, with Salt's own filters and serializers."""

import importlib
import logging

import jinja2
from salt.utils import yamlencoding
from salt.utils.jinja import SerializerExtension, tojson
from terms import build

logging.disable()

FILTERS = {
    **vars(yamlencoding),
    **jinja2.Environment(extensions=[SerializerExtension]).filters,
    "tojson": tojson,
}


def run_call(case):
    value = build(case["value"])
    if case["shared"]:
        value = [value, [value]]
    module, _, name = case["name"].rpartition(".")
    write = importlib.import_module(f"salt.serializers.{name}").serialize if module else FILTERS[name]
    return str(write(value, **case["kwargs"]))
