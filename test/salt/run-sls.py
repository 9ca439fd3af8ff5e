"""Runs each SLS of the JSON list on standard input in Salt. Prints if it failed, and the file `work/a`."""

import json
import logging
import shutil
import sys
import warnings
from pathlib import Path

warnings.simplefilter("ignore")

import salt.config
import salt.state
import salt.version

logging.disable(logging.CRITICAL)
scratch = Path(sys.argv[1])
opts = salt.config.minion_config(None)
opts.update(file_client="local", cachedir=f"{scratch}/cache", file_roots={"base": [str(scratch)]})
opts.update(id="minion", pillar_roots={}, extension_modules=f"{scratch}/modules")
opts["grains"] = {"id": "minion", "os": "Debian", "os_family": "Debian", "kernel": "Linux"}

results = []
texts = json.load(sys.stdin)
for index, text in enumerate(texts):
    (scratch / f"run{index}.sls").write_text(text)
for index in range(len(texts)):
    shutil.rmtree(scratch / "work", ignore_errors=True)
    (scratch / "work").mkdir()
    highstate = salt.state.HighState(dict(opts), initial_pillar={"a": "b"})
    highstate.push_active()
    high, errors = highstate.render_highstate({"base": [f"run{index}"]})
    try:
        ran = errors or highstate.state.call_high(high)
        fails = isinstance(ran, list) or any(state["result"] is False for state in ran.values())
    except AttributeError:
        fails = True
    highstate.pop_active()
    written = scratch / "work" / "a"
    results.append(
        {
            "fails": fails,
            "writes": written.read_text().split("\n...")[0].strip() if written.exists() else None,
        }
    )
print(json.dumps({"release": salt.version.__version__[:4], "results": results}))
