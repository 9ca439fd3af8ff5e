"""Fixes the clock for a request that has a `now`."""

import datetime
import gc
import sys
import time
from collections.abc import Callable
from typing import Any


def fix(seconds: float) -> None:
    def at_now(convert: Callable[[float], Any]) -> Callable[..., Any]:
        return lambda given=None: convert(seconds if given is None else given)

    strftime = time.strftime
    vars(time).update(
        time=lambda: seconds,
        time_ns=lambda: int(seconds * 1e9),
        gmtime=at_now(time.gmtime),
        localtime=at_now(time.localtime),
        ctime=at_now(time.ctime),
        strftime=lambda text, given=None: strftime(text, given or time.localtime()),
    )
    # A subclass would print differently and fail `type(value) is datetime`, so the classes themselves change.
    gc.get_referents(vars(datetime.date))[0]["today"] = classmethod(lambda cls: cls.fromtimestamp(seconds))
    gc.get_referents(vars(datetime.datetime))[0].update(
        now=classmethod(lambda cls, tz=None: cls.fromtimestamp(seconds, tz)),
        utcnow=classmethod(
            lambda cls: cls.fromtimestamp(seconds, datetime.timezone.utc).replace(tzinfo=None)
        ),
    )
    (getattr(sys, "_clear_internal_caches", None) or sys._clear_type_cache)()
