"""Prints Salt's high data and its median milliseconds, warm and in process, for the request on standard input."""

import copy
import json
import logging
import statistics
import sys
import tempfile
import time
import warnings

warnings.simplefilter("ignore")

import salt.config
import salt.loader
import salt.state

logging.disable(logging.CRITICAL)
RUNS = 7

request = json.load(sys.stdin)
grains = {**request["grains"], "id": request["id"]}
salt.loader.grains = lambda *args, **kwargs: dict(grains)
salt.state.State._gather_pillar = lambda state: copy.deepcopy(request["pillar"])

with tempfile.TemporaryDirectory() as scratch:
    config = {"file_client": "local", "file_roots": {"base": [sys.argv[1]]}, "root_dir": scratch, "id": grains["id"]}
    config["module_dirs"] = [sys.argv[1]]
    run = salt.state.HighState({**salt.config.apply_minion_config(config), "grains": grains})
    times = []
    for _ in range(1 + RUNS):
        run.building_highstate.clear()
        run.iorder = 10000
        began = time.perf_counter()
        high, errors = run.render_highstate({"base": request["sls"]})
        errors += run.state.verify_high(high)
        times.append(1000 * (time.perf_counter() - began))
        if errors:
            sys.exit(errors[0])
print(json.dumps({"data": high, "milliseconds": statistics.median(times[1:])}))
