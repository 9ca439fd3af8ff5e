import json

from serializable import run_call


def answer(case):
    return ascii(json.loads(case)) if isinstance(case, str) else run_call(case)
