"""Prints Salt's dumped map, errors and milliseconds for each instance of a kitchen on standard input.

The time is that of a second compilation in the same process: the pillar, the top file, the SLS files
and the low chunks. It leaves out Salt's start, its loaders and the managed templates.
"""

import json
import logging
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

warnings.simplefilter("ignore")

import salt.config
import salt.loader
import salt.state
import salt.utils.templates

import salt.pillar

logging.disable(logging.CRITICAL)


def dumped_map(run: Any, chunks: list[dict[str, Any]], states: str) -> str | None:
    for chunk in chunks:
        if str(chunk["name"]).endswith("/salt_mapdata_dump.yaml"):
            source = Path(states, chunk["source"].removeprefix("salt://"))
            variables = {"salt": run.state.functions, "opts": run.opts, "grains": run.opts["grains"]}
            variables.update(chunk["context"], saltenv="base")
            return str(salt.utils.templates.JINJA(str(source), to_str=True, **variables)["data"])
    return None


def compile_twice(instance: dict[str, Any], scratch: str) -> dict[str, Any]:
    grains = instance["grains"]
    salt.loader.grains = lambda *args, **kwargs: dict(grains)
    roots = {"file_roots": {"base": [instance["states"]]}, "pillar_roots": {"base": [instance["pillar"]]}}
    config = {**instance["opts"], **roots, "root_dir": scratch, "id": grains["id"]}
    opts = {**salt.config.apply_minion_config(config), "__cli": config["__cli"], "grains": grains}
    pillar = salt.pillar.Pillar(opts, grains, grains["id"], "base")
    run = salt.state.HighState(opts)
    for _ in range(2):
        run.building_highstate.clear()
        began = time.process_time()
        pillar.compile_pillar()
        high, errors = run.render_highstate(run.top_matches(run.get_top()))
        errors += run.state.verify_high(high)
        chunks = [] if errors else run.state.compile_high_data(high)
        milliseconds = 1000 * (time.process_time() - began)
    dumps = run.state.compile_high_data({key: body for key, body in high.items() if "mapdata" in key})
    return {
        "states": len(chunks),
        "errors": errors,
        "map": dumped_map(run, dumps, instance["states"]),
        "milliseconds": milliseconds,
    }


results = []
for one in json.load(sys.stdin):
    with tempfile.TemporaryDirectory() as folder:
        results.append(compile_twice(one, folder))
print(json.dumps(results))
