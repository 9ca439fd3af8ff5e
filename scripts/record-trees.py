#!/usr/bin/env python3
"""Fills in the empty `=> KIND` lines of test/salt/states-trees/*.txt from real Salt.

    $SALT_PYTHON scripts/record-trees.py test/salt/states-trees/TOPIC.txt...

A case is `# its name`, then optionally `@ {JSON}` with request fields and the master's `config`,
then its files, each after `--- [pillar:][ENV:]PATH`, then one `=> KIND` line for each of
`top`, `pillar`, `high` and `low` that it tests. A case with a `main.sls` asks for that SLS.
Record a file whose cases name a `profile` with that release of Salt.
"""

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
import salt.pillar
import salt.state

logging.disable(logging.CRITICAL)

FILE = re.compile(r"^--- (pillar:)?(?:(\w+):)?(.+)\n((?:(?!--- |=> ).*\n)*)", re.MULTILINE)


def options(case, request, scratch):
    roots = {"file_roots": {"base": [f"{scratch}/file_roots/base"]}, "pillar_roots": {}}
    for pillar, env, path, text in FILE.findall(case):
        key, env = "pillar_roots" if pillar else "file_roots", env or "base"
        roots[key][env] = [f"{scratch}/{key}/{env}"]
        Path(scratch, key, env, path).parent.mkdir(parents=True, exist_ok=True)
        Path(scratch, key, env, path).write_text(text, encoding="utf-8")
    grains = {**request.get("grains", {}), "id": request.get("id", "minion")}
    salt.loader.grains = lambda *args, **kwargs: dict(grains)
    config = {**request.get("config", {}), **roots, "file_client": "local", "root_dir": scratch}
    opts = salt.config.apply_minion_config({**config, "id": grains["id"]})
    opts.update(grains=grains, saltenv=request.get("saltenv"), pillarenv=request.get("pillarenv"))
    Path(opts["cachedir"]).mkdir(parents=True)
    return opts


def passed(data, errors):
    if errors:
        raise RuntimeError(errors[0])
    return data


def answer(kind, case, request, opts):
    if kind == "pillar" or "pillar" not in request:
        compiler = salt.pillar.Pillar(opts, opts["grains"], opts["id"], opts["saltenv"] or "base")
        pillar = compiler.compile_pillar()
        passed(pillar, pillar.get("_errors"))
        if kind == "pillar":
            return pillar
    else:
        pillar = request["pillar"]
    salt.state.State._gather_pillar = lambda state: pillar
    run = salt.state.HighState({**opts, "pillar": pillar})
    names = request.get("sls", ["main"] if "--- main.sls" in case else None)
    matches = {opts["saltenv"] or "base": names} if names else run.top_matches(run.get_top())
    if kind == "top":
        return matches
    high = passed(*run.render_highstate(matches))
    passed(high, run.state.verify_high(high))
    if kind == "high":
        return high
    high = passed(*run.state.reconcile_extend(high))
    passed(high, run.state.verify_high(high))
    high = passed(*run.state.requisite_in(high))
    chunks = run.state.compile_high_data(run.state.apply_exclude(high))
    return passed(*chunks) if isinstance(chunks, tuple) else chunks  # A pair since 3008.


def record(case):
    fields = re.search(r"^@ (.*)", case, re.MULTILINE)
    request = json.loads(fields[1]) if fields else {}

    def line(match):
        with tempfile.TemporaryDirectory() as scratch:
            try:
                result = json.dumps(answer(match[1], case, request, options(case, request, scratch)))
            except Exception as error:
                result = "error: " + (str(error) or type(error).__name__).splitlines()[0]
        return f"=> {match[1]} {result}"

    return re.sub(r"^=> (\w+)$", line, case, flags=re.MULTILINE)


for path in map(Path, sys.argv[1:]):
    cases = re.split(r"(?<=\n\n)(?=# )", path.read_text(encoding="utf-8"))
    path.write_text("".join(map(record, cases)), encoding="utf-8")
