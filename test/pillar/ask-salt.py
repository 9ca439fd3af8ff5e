"""Reads `[{folder, role, route}]` and prints what Salt's own classes make of each config, with no daemon."""

import copy
import json
import logging
import sys
from pathlib import Path

import salt.config
import salt.daemons.masterapi
import salt.state

import salt.pillar

GRAINS = {"id": "web1", "tier": "web"}


def as_master(folder, route):
    opts = salt.config.master_config(f"{folder}/config")
    accepted = Path(opts["pki_dir"], "minions")
    accepted.mkdir(parents=True)
    Path(opts["sock_dir"]).mkdir(parents=True, exist_ok=True)
    (accepted / "web1").write_text("a key")
    master = salt.daemons.masterapi.RemoteFuncs(opts)
    load = {"id": "web1", "grains": dict(GRAINS), "saltenv": None}
    # A nodegroup is matched against the grains that the first call leaves in the cache.
    master._pillar(copy.deepcopy(load))
    return master._pillar(load)


def as_minion(folder, route):
    opts = salt.config.minion_config(f"{folder}/config")
    opts.update(id="web1", file_client="local", grains=dict(GRAINS))
    if route == "pillar":
        return salt.pillar.get_pillar(opts, opts["grains"], "web1", opts["saltenv"]).compile_pillar()
    with salt.state.HighState(opts) as state:
        matches = state.top_matches(state.get_top())
        if route == "top":
            return matches
        high, errors = state.render_highstate(matches)
        return {"_errors": errors} if errors else high


def outcome(folder, role, route):
    data = (as_master if role == "master" else as_minion)(folder, route)
    return "fails" if "_errors" in data else data


def plain(value):
    return value.decode() if isinstance(value, bytes) else dict(value)


logging.disable(logging.CRITICAL)
print(json.dumps([outcome(**case) for case in json.load(sys.stdin)], default=plain))
