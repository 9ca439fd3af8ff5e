"""Runs each SLS of the JSON list on standard input in real Salt, and prints its result and comment."""

import json
import logging
import os
import shutil
import sys
import warnings

warnings.simplefilter("ignore")

import salt.config
import salt.state
import salt.utils.yaml

logging.disable(logging.CRITICAL)
scratch = sys.argv[1]
os.chdir(scratch)
opts = salt.config.minion_config(None)
opts.update(file_client="local", cachedir=f"{scratch}/cache", file_roots={"base": [f"{scratch}/roots"]})
opts.update(id="minion", pillar_roots={}, extension_modules=f"{scratch}/modules")
opts["grains"] = {"id": "minion", "os": "Debian", "os_family": "Debian", "kernel": "Linux"}
opts["grains"].update(shell="/bin/sh", osarch="amd64", osrelease="12", cpuarch="x86_64")
runners = {
    test: salt.state.State({**opts, "test": test}, initial_pillar={"a": "b"}) for test in (False, True)
}

results = []
for text in json.load(sys.stdin):
    [(call, [arguments])] = salt.utils.yaml.safe_load(text)["a"].items()
    module, fun = call.split(".")
    shutil.rmtree(f"{scratch}/work", ignore_errors=True)
    os.mkdir(f"{scratch}/work")
    for name in ("there", "there.tar"):
        with open(f"{scratch}/work/{name}", "w") as file:
            file.write("a\n")
    # Only the states that stay inside the scratch folder run for real.
    runner = runners[module not in ("file", "cmd", "archive", "module", "http", "loop")]
    low = {"state": module, "fun": fun, "__id__": "a", "__sls__": "a", "__env__": "base", **arguments}
    try:
        result = runner.call(low)
    except salt.exceptions.SaltInvocationError as error:
        result = {"result": False, "comment": str(error)}
    results.append([result["result"], str(result["comment"])])
print(json.dumps(results))
