"""Renders a program in Jinja2's sandbox. Salt's is strict unless `allow_undefined` is set."""

import re
import resource

import jinja2.sandbox

# Jinja2 has no limits, so a program that grows without end must fail before it fills the machine.
resource.setrlimit(resource.RLIMIT_DATA, (2**30, 2**30))


def answer(case):
    environment = jinja2.sandbox.SandboxedEnvironment(
        undefined=jinja2.StrictUndefined if case["strict"] else jinja2.Undefined,
        loader=jinja2.DictLoader(case["files"]),
        extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"],
        **case["options"],
    )
    environment.globals.update(case["variables"])
    text = environment.from_string(case["source"]).render()
    return None if re.search("(?i)generator|iterator|reversed|built-in|bound method", text) else text
