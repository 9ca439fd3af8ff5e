from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment
from terms import build

SANDBOX = SandboxedEnvironment(undefined=StrictUndefined)


def answer(case):
    if "percent" in case:
        return repr(build(case["percent"]) % build(case["values"]))
    method = SANDBOX.getattr(build(case["format"]), "format")
    return repr(method(*map(build, case["args"]), **build(case["kwargs"])))
