"""
Times a highstate and a pillar in one warm Salt process: by Salt alone, and through integrations/salt.

Standard input has `url`, `states`, `pillar`, `grains` and optionally `answers`, which stand for the
minion's functions on both sides. Prints the median milliseconds. Fails unless both sides give the same data.
"""

import json
import logging
import pathlib
import statistics
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from typing import Any

warnings.simplefilter("ignore")

import salt.config
import salt.loader
import salt.state

import salt.pillar

logging.disable(logging.CRITICAL)
RUNS = 9
INTEGRATION = str(pathlib.Path(__file__).parents[2] / "integrations/salt")

given = json.load(sys.stdin)
grains = given["grains"]
answers = given.get("answers", [])
salt.loader.grains = lambda *args, **kwargs: dict(grains)


def side_by_side(own: Callable[[int], Any], served: Callable[[int], Any]) -> list[float]:
    """Each gets the run's number for the grain `pid`, so that the service's result cache never answers."""
    times: list[list[float]] = [[], []]
    for run in range(2 * RUNS):
        results = []
        for side, compile_once in enumerate((own, served)):
            began = time.perf_counter()
            result = compile_once(time.time_ns() + run)
            times[side].append(1000 * (time.perf_counter() - began))
            if not result or isinstance(result, list) or "_errors" in result:
                sys.exit(f"side {side} failed: {result}")
            results.append(json.loads(json.dumps(result)))
        first, second = results
        if differing := [key for key in first | second if first.get(key) != second.get(key)]:
            sys.exit(f"the sides differ in {differing}")
    return [statistics.median(side[RUNS:]) for side in times]


def answering(fun: str) -> Callable[..., Any]:
    def answer(*args: Any, **kwargs: Any) -> Any:
        return next(each["result"] for each in answers if each["fun"] == fun and each["args"] == list(args))

    return answer


def highstate_of(run: Any) -> Callable[[int], Any]:
    for fun in {each["fun"] for each in answers}:
        run.state.functions[fun] = answering(fun)

    def compile_once(pid: int) -> Any:
        run.state.opts["grains"]["pid"] = run.state.functions.pack["__grains__"]["pid"] = pid
        run.building_highstate.clear()
        run.iorder, run._answers = 10000, []
        return run.compile_highstate()

    return compile_once


def pillar_of(opts: dict[str, Any], is_kept: bool) -> Callable[[int], Any]:
    """A master makes a new compiler for each request, and most of that time goes into its loaders."""
    own_grains = dict(grains)
    kept = salt.pillar.Pillar(opts, own_grains, grains["id"], "base")

    def compile_once(pid: int) -> Any:
        if not is_kept:
            return salt.pillar.Pillar(opts, {**grains, "pid": pid}, grains["id"], "base").compile_pillar()
        kept.ext_pillars._dict.pack["__grains__"]["pid"] = pid
        return kept.compile_pillar()

    return compile_once


with tempfile.TemporaryDirectory() as scratch:
    config = {
        "root_dir": scratch,
        "cachedir": f"{scratch}/cache",
        "file_client": "local",
        "file_roots": {"base": [given["states"]]},
        "pillar_roots": {"base": [given["pillar"]]},
        "module_dirs": [INTEGRATION],
        "saltern.url": given["url"],
        "saltern.allow": [each["fun"] for each in answers],
    }
    minion = {**salt.config.apply_minion_config({**config, "id": grains["id"]}), "grains": grains}
    own = salt.state.HighState(dict(minion))
    served = own.state.utils["saltern.run_served"].__globals__["ServedHighState"](dict(minion))
    figures = {"highstate": side_by_side(highstate_of(own), highstate_of(served))}

    master = salt.config.apply_master_config({**config, "id": "master"})
    asking = {**master, "pillar_roots": {"base": []}, "ext_pillar": [{"saltern": {}}]}
    for name, is_kept in (("pillar", True), ("pillar with its loaders", False)):
        figures[name] = side_by_side(pillar_of(master, is_kept), pillar_of(asking, is_kept))
print(json.dumps(figures))
