"""Reads a minion and templates as JSON, and prints what each gives in Salt. Its argument is the tree."""

import json
import logging
import os
import sys

import salt.config
import salt.loader
import salt.utils.extmods
import salt.utils.templates

logging.disable(logging.CRITICAL)
folder = sys.argv[1]
minion, sources = json.load(sys.stdin)
opts = salt.config.apply_minion_config(
    {
        "id": minion["id"],
        "file_client": "local",
        "root_dir": f"{folder}/root",
        "file_roots": {"base": [folder]},
    }
)
opts.update(grains=minion["grains"], pillar=minion["pillar"])
for kind in ("modules", "utils"):
    salt.utils.extmods.sync(opts, kind)

for source in sources:
    # Each gets a loader of its own, as a highstate does.
    if os.fork() == 0:
        context = {}
        functions = salt.loader.minion_mods(
            opts, context=context, utils=salt.loader.utils(opts, context=context)
        )
        try:
            text = salt.utils.templates.JINJA(
                source,
                from_str=True,
                to_str=True,
                saltenv="base",
                opts=opts,
                salt=functions,
                grains=functions.pack["__grains__"],
                pillar=functions.pack["__pillar__"],
            )["data"]
        except Exception:
            text = None
        print(json.dumps(text), flush=True)
        os._exit(0)
    os.wait()
