"""The parts of Salt that modules commonly import, for an interpreter that has no Salt.

Most are functions that saltern has built in, as a filter or an execution function, so each is written once.
Any other name in `salt` is missing, and stops only the code that uses it.
"""

import collections
import functools
import importlib
import importlib.machinery
import importlib.util
import ipaddress
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any

from . import missing, salt_exceptions, salt_utils

#: By module, each function, with saltern's name for it after a colon if that differs.
_BUILT_IN = {
    "salt.utils.data": "compare_dicts compare_lists exactly_n:exactly_n_true exactly_one:exactly_one_true"
    " flatten is_iter is_list json_query sorted_ignorecase substr_in_list:substring_in_list",
    "salt.utils.dictupdate": "append_dict_key_value extend_dict_key_value merge:slsutil.merge"
    " set_dict_key_value update:slsutil.update update_dict_key_value",
    "salt.utils.hashutils": "base64_b64decode:base64_decode base64_b64encode:base64_encode hmac_compute"
    " hmac_signature:hmac md5_digest:md5 sha1_digest:sha1 sha256_digest:sha256 sha512_digest:sha512",
    "salt.utils.network": "ip_host ipaddr ipv4 ipv6 is_ip_filter:is_ip network_hosts network_size",
    "salt.utils.path": "join:path_join which",
    "salt.utils.stringutils": "check_whitelist_blacklist contains_whitespace human_to_bytes is_hex"
    " to_num:str_to_num",
}


def _jinja_decorators() -> dict[str, Any]:
    """Each of Salt's decorators is a class that keeps what it has marked. The first of a name wins."""

    def decorator(kind: str) -> type:
        marked: dict[str, Any] = {}

        class Decorator:
            def __init__(self, name: str | None = None) -> None:
                self.name = name

            def __call__(self, function: Callable[..., Any]) -> Callable[..., Any]:
                marked.setdefault(self.name or function.__name__, function)
                return function

        setattr(Decorator, f"salt_jinja_{kind}s", marked)
        return Decorator

    made = {kind: decorator(kind) for kind in ("filter", "test", "global")}
    return {name: made[kind] for kind in made for name in (f"jinja_{kind}", f"Jinja{kind.title()}")}


def _of(module: ModuleType, names: str) -> dict[str, Any]:
    return {name: getattr(module, name) for name in names.split()}


def _contents() -> dict[str, dict[str, Any]]:
    modules: dict[str, dict[str, Any]] = {
        "salt": {},
        "salt._compat": {"ipaddress": ipaddress},
        "salt.defaults": {"DEFAULT_TARGET_DELIM": ":"},
        "salt.exceptions": salt_exceptions.contents(),
        "salt.loader": _of(salt_utils, "matchers"),
        "salt.utils": {},
        "salt.utils.args": _of(salt_utils, "clean_kwargs"),
        "salt.utils.data": _of(
            salt_utils, "decode is_dictlist is_true repack_dictlist traverse_dict traverse_dict_and_list"
        ),
        "salt.utils.decorators": _of(salt_utils, "depends memoize"),
        "salt.utils.decorators.jinja": _jinja_decorators(),
        "salt.utils.dictupdate": _of(salt_utils, "merge_overwrite merge_recurse"),
        "salt.utils.files": {"fopen": open, "flopen": open},
        "salt.utils.json": _of(salt_utils, "dumps loads"),
        "salt.utils.network": _of(salt_utils, "is_ip is_ipv4 is_ipv6"),
        "salt.utils.odict": {"OrderedDict": collections.OrderedDict},
        "salt.utils.platform": {f"is_{name}": salt_utils.runs(name) for name in salt_utils.KERNELS},
        "salt.utils.stringutils": _of(salt_utils, "to_bytes to_str to_unicode"),
        "salt.utils.yaml": _of(salt_utils, "safe_dump safe_load"),
    }
    for module, functions in _BUILT_IN.items():
        for function in functions.split():
            name, _, ours = function.partition(":")
            modules.setdefault(module, {})[name] = functools.partial(salt_utils.built_in, ours or name)
    return modules


class _Finder:
    def __init__(self) -> None:
        self.contents = _contents()

    def find_spec(self, name: str, _path: object, _target: object = None) -> Any:
        loader: Any = self
        if name.partition(".")[0] != "salt":
            return None
        return importlib.machinery.ModuleSpec(name, loader, is_package=True)

    def create_module(self, _spec: object) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        vars(module).update(self.contents.get(module.__name__, {}))
        vars(module)["__getattr__"] = functools.partial(self._lacking, module.__name__)

    def _lacking(self, module: str, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        full_name = f"{module}.{name}"
        return importlib.import_module(full_name) if full_name in self.contents else missing.member(full_name)


def install() -> None:
    # A folder of states that is named salt would pass for a package without a file.
    real = importlib.util.find_spec("salt")
    if real is None or real.origin is None:
        sys.meta_path.insert(0, _Finder())
