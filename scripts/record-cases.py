#!/usr/bin/env python3
"""Fills in the `=>` lines of test/cases/*.txt from real Salt. The format is in CONTRIBUTING.md.

    $SALT_PYTHON scripts/record-cases.py test/cases/TOPIC.txt...

The cases run with every execution function, so record only cases that you trust.
"""

import copy
import json
import logging
import re
import sys
import tempfile
import warnings
from pathlib import Path

warnings.simplefilter("ignore")

import salt.config
import salt.loader
import salt.utils.templates

logging.disable(logging.CRITICAL)

CASE = re.compile(r"^@ (.*)\n|^#(?: .*)?\n|^\n|^((?:.*\n)+?)=>.*$", re.MULTILINE)


class Minion:
    def __init__(self, scratch, fields):
        root = Path(tempfile.mkdtemp(dir=scratch))
        for name, text in fields.get("files", {}).items():
            (root / "files" / name).parent.mkdir(parents=True, exist_ok=True)
            (root / "files" / name).write_bytes(text.encode())
        roots = {"base": [str(root / "files")]}
        config = {"file_client": "local", "root_dir": str(root), "file_roots": roots}
        self.fields = fields
        self.opts = salt.config.apply_minion_config({**config, "id": fields.get("id", "minion")})
        self.opts.update(fields.get("opts", {}), grains={}, pillar={})
        salt.loader.grains = lambda *args, **kwargs: self.opts["grains"]
        self.reset()
        self.functions = salt.loader.minion_mods(self.opts, utils=salt.loader.utils(self.opts))

    def reset(self):
        for name, more in (("grains", {"id": self.opts["id"]}), ("pillar", {})):
            self.opts[name].clear()
            self.opts[name].update(copy.deepcopy(self.fields.get(name, {})), **more)

    def render(self, source):
        self.reset()
        opts = self.functions.opts
        for name in ("grains", "pillar"):
            if opts[name] is not self.opts[name]:
                opts[name].clear()
            opts[name].update(self.opts[name])
        try:
            result = salt.utils.templates.JINJA(
                source, from_str=True, to_str=True, saltenv="base", salt=self.functions, opts=self.opts,
                grains=opts["grains"], pillar=opts["pillar"],
                context=copy.deepcopy(self.fields.get("context", {})),
            )
        except Exception as error:
            result = {"result": False, "data": str(error)}
        if result["result"]:
            return json.dumps(result["data"], ensure_ascii=not result["data"].isprintable())
        return "error: " + re.sub(r"; line \d+$", "", result["data"].strip().splitlines()[0])


def record(path, scratch):
    minion = Minion(scratch, {})

    def replace(match):
        nonlocal minion
        fields, source = match.groups()
        if fields:
            minion = Minion(scratch, json.loads(fields))
        return f"{source}=> {minion.render(source[:-1])}" if source else match.group()

    path.write_text(CASE.sub(replace, path.read_text(encoding="utf-8")), encoding="utf-8")


with tempfile.TemporaryDirectory() as folder:
    for argument in sys.argv[1:]:
        record(Path(argument), folder)
