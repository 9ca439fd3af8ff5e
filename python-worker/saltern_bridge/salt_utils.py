"""The functions of `salt.utils` that stand_ins.py cannot simply hand to saltern."""

import contextlib
import datetime
import functools
import ipaddress
import json
from collections.abc import Callable, Mapping
from typing import Any

from . import dunders, link, missing

KERNELS = {
    "aix": "AIX",
    "darwin": "Darwin",
    "freebsd": "FreeBSD",
    "linux": "Linux",
    "netbsd": "NetBSD",
    "openbsd": "OpenBSD",
    "proxy": "proxy",
    "sunos": "SunOS",
    "windows": "Windows",
}


def built_in(name: str, /, *args: Any, **kwargs: Any) -> Any:
    return link.call("utility", name, args, tuple(kwargs.items()))


def _only_usual(function: str, options: Mapping[str, Any]) -> None:
    """Stops where an option is given that only Salt's own function follows."""
    if options:
        link.stop("library", f"salt.utils.{function} with {next(iter(options))}")


def runs(system: str) -> Callable[[], bool]:
    def test() -> bool:
        kernel = dunders.NamedLoaderContext("grains").get("kernel")
        if kernel is None:
            link.stop("host", "asks for the host's system, and the minion has no grain 'kernel'")
        return bool(kernel == KERNELS[system])

    return test


def matchers(opts: Mapping[str, Any]) -> dunders.Functions:
    """`salt.loader.matchers`, for this minion's grains and pillar under any id."""

    def match(kind: str, target: Any, **options: Any) -> Any:
        _only_usual("matchers", options)
        for name in ("grains", "pillar"):
            given, own = opts.get(name), dunders.NamedLoaderContext(name)
            if given and dict(given) != own.value():
                link.stop("library", f"salt.loader.matchers with other {name}")
        by_id = kind in ("compound", "glob", "list", "pcre")
        return built_in(f"match.{kind}", target, **({"minion_id": opts.get("id")} if by_id else {}))

    def find(name: str) -> Callable[..., Any]:
        kind = name.removesuffix("_match.match")
        if kind not in "compound glob grain grain_pcre ipcidr list pcre pillar pillar_pcre".split():
            link.stop("library", f"salt.matchers.{name}")
        return functools.partial(match, kind)

    return dunders.Functions(find)


def clean_kwargs(**kwargs: Any) -> dict[str, Any]:
    return {name: value for name, value in kwargs.items() if not name.startswith("__")}


def memoize(function: Callable[..., Any]) -> Callable[..., Any]:
    results: dict[str, Any] = {}

    @functools.wraps(function)
    def memoized(*args: Any, **kwargs: Any) -> Any:
        key = ",".join([*map(str, args), *(f"{name}={kwargs[name]}" for name in sorted(kwargs))])
        if key not in results:
            results[key] = function(*args, **kwargs)
        return results[key]

    return memoized


def depends(*dependencies: Any, **options: Any) -> Any:
    """Every import works here, so only a library's name or True is known to hold."""
    if options or not all(needed is True or isinstance(needed, str) for needed in dependencies):
        return missing.member("salt.utils.decorators.depends")
    return lambda function: function


def merge_recurse(obj_a: Any, obj_b: Any, merge_lists: bool = False) -> Any:
    return built_in("slsutil.merge", obj_a, obj_b, "recurse", merge_lists=merge_lists)


def merge_overwrite(obj_a: Any, obj_b: Any, merge_lists: bool = False) -> Any:
    return built_in("slsutil.merge", obj_a, obj_b, "overwrite", merge_lists=merge_lists)


def traverse_dict_and_list(data: Any, key: Any, default: Any = None, delimiter: str = ":") -> Any:
    return built_in("traverse", data, key, default, delimiter)


def traverse_dict(data: Any, key: str, default: Any = None, delimiter: str = ":") -> Any:
    try:
        return functools.reduce(lambda inner, step: inner[step], key.split(delimiter), data)
    except (LookupError, TypeError):
        return default


def is_true(value: Any = None) -> bool:
    for number in (int, float):
        with contextlib.suppress(ValueError, TypeError):
            return bool(number(value) > 0)
    return value.lower() == "true" if isinstance(value, str) else bool(value)


def is_dictlist(data: Any) -> bool:
    return isinstance(data, list) and all(isinstance(item, dict) and len(item) == 1 for item in data)


def repack_dictlist(data: Any, strict: bool = False, recurse: bool = False, **options: Any) -> dict[Any, Any]:
    _only_usual("data.repack_dictlist", options)
    items = safe_load(data) if isinstance(data, str) else data
    if not isinstance(items, list):
        return {}
    pairs = [{item: None} if isinstance(item, (str, int, float)) else item for item in items]
    if not is_dictlist(pairs):
        return {}
    entries = [entry for pair in pairs for entry in pair.items()]
    if strict and not recurse and any(is_dictlist(value) for _, value in entries):
        return {}
    return {
        key: repack_dictlist(value, recurse=True) if recurse and is_dictlist(value) else value
        for key, value in entries
    }


def decode(data: Any, encoding: str | None = None, errors: str = "strict", **options: Any) -> Any:
    _only_usual("data.decode", options)
    if isinstance(data, Mapping):
        return {
            key if isinstance(key, tuple) else decode(key, encoding, errors): decode(value, encoding, errors)
            for key, value in data.items()
        }
    if isinstance(data, (list, tuple)):
        return [decode(item, encoding, errors) for item in data]
    if isinstance(data, datetime.datetime):
        return data.isoformat()
    return to_str(data, encoding, errors) if isinstance(data, (bytes, bytearray)) else data


def to_str(s: Any, encoding: str | None = None, errors: str = "strict") -> str:
    if isinstance(s, (bytes, bytearray)):
        return s.decode(encoding or "utf-8", errors)
    if isinstance(s, str):
        return s
    raise TypeError(f"expected str, bytes, or bytearray not {type(s)}")


to_unicode = to_str


def to_bytes(s: Any, encoding: str | None = None, errors: str = "strict") -> bytes:
    return bytes(s) if isinstance(s, (bytes, bytearray)) else to_str(s).encode(encoding or "utf-8", errors)


def _is_address(version: int | None) -> Callable[[Any], bool]:
    def test(ip_addr: Any) -> bool:
        try:
            return version in (None, ipaddress.ip_address(ip_addr).version)
        except ValueError:
            return False

    return test


is_ip, is_ipv4, is_ipv6 = map(_is_address, (None, 4, 6))

loads = json.loads
dumps = functools.partial(json.dumps, ensure_ascii=False)


def safe_load(stream: Any) -> Any:
    return built_in("yaml.load", to_str(stream.read() if hasattr(stream, "read") else stream))


def safe_dump(data: Any, default_flow_style: bool | None = None, **options: Any) -> Any:
    _only_usual("yaml.safe_dump", options)
    return built_in("yaml.dump", data, default_flow_style)
