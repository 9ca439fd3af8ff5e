"""Python's side of the comparison: `answer.py KIND` reads a JSON list of cases and writes their outcomes."""

import importlib
import json
import sys
import warnings


def outcome(answer, case):
    try:
        return {"result": answer(case)}
    except Exception as error:
        return {"exception": type(error).__name__, "detail": str(error)[:200]}


warnings.simplefilter("ignore")
kind = importlib.import_module(f"kinds.{sys.argv[1]}")
json.dump([outcome(kind.answer, case) for case in json.load(sys.stdin.buffer)], sys.stdout)
