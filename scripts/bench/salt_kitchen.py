"""Prints Salt's errors and milliseconds for each instance of a kitchen on standard input.

The time is that of a second compilation in the same process: the pillar, the top file, the SLS files,
the low chunks and the managed Jinja templates. It leaves out Salt's start and its loaders.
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


def render_template(run: Any, chunk: dict[str, Any], states: str) -> None:
    """Renders the first source that is there, as `file.managed` does."""
    sources = chunk.get("source") or []
    for source in sources if isinstance(sources, list) else [sources]:
        path = Path(states, str(source).removeprefix("salt://"))
        if not str(source).startswith("salt://") or not path.is_file():
            continue
        variables = {"salt": run.state.functions, "opts": run.opts, "grains": run.opts["grains"]}
        variables.update(pillar=run.opts["pillar"], name=chunk["name"], source=source, saltenv="base")
        variables.update({**(chunk.get("defaults") or {}), **(chunk.get("context") or {})})
        salt.utils.templates.JINJA(str(path), to_str=True, **variables)
        return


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
        for chunk in chunks:
            if chunk.get("template") == "jinja":
                render_template(run, chunk, instance["states"])
        milliseconds = 1000 * (time.process_time() - began)
    return {"errors": errors, "milliseconds": milliseconds}


results = []
for one in json.load(sys.stdin):
    with tempfile.TemporaryDirectory() as folder:
        results.append(compile_twice(one, folder))
print(json.dumps(results))
