from serializable import run_call as answer  # noqa: F401
