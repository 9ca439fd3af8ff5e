import logging
from collections import OrderedDict
from typing import Any

from salt.serializers import yamlex
from salt.utils.dictupdate import merge

logging.disable()


def plain(value: Any) -> Any:
    if isinstance(value, dict):
        return OrderedDict((plain(key), plain(item)) for key, item in value.items())
    if isinstance(value, list):
        return [plain(item) for item in value]
    return "".join(value) if isinstance(value, str) else value


def answer(case: list[str]) -> str:
    older, newer = map(yamlex.deserialize, case)
    return repr(plain(merge(older, newer, "aggregate")))
