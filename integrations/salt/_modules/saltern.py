"""
Ask a saltern service about this minion.

:configuration: In the minion's or the master's config file. Grains and pillar
    are never consulted, so neither can redirect the service or widen the allow-list.

    .. code-block:: yaml

        saltern.url: https://saltern.example.com:8080
        saltern.token: ...
        saltern.ca_file: /etc/salt/saltern-ca.pem
        saltern.timeout: 30
        saltern.allow: [mine.get, network.*]
        saltern.max_rounds: 100
        saltern.send_opts: [datacenter]
        saltern.public_pillar: [users:*:shell]
"""

import base64
import collections.abc
import copy
import fnmatch
import functools
import http.client
import json
import logging
import math
import os
import pathlib
import re
import ssl
import threading
import urllib.parse
from typing import Any, Callable, Iterator

import salt.config
import salt.loader
import salt.state
import salt.utils.args
import salt.utils.decorators.jinja
import salt.utils.functools
import salt.utils.mine
import salt.utils.state
import salt.utils.templates  # Importing it registers Salt's Jinja filters.
import salt.version
from salt.exceptions import CommandExecutionError
from salt.renderers.yaml import OrderedDict  # The class that this release loads an SLS into.

log = logging.getLogger(__name__)

__outputter__ = {"apply": "highstate"}

# The releases of Salt that the service reproduces.
RELEASES = (3006, 3007, 3008)

# In a state run, Salt takes these from the master, whatever the minion's own config says.
MASTERS_OPTS = """
    default_top env_order file_roots jinja_env jinja_lstrip_blocks jinja_sls_env jinja_trim_blocks
    nodegroups renderer state_auto_order state_top state_top_saltenv top_file_merging_strategy
""".split()

# An option may hold a password under any name, so only those known to be harmless are sent.
HARMLESS_OPTS = MASTERS_OPTS + """
    __cli __role allow_undefined cachedir conf_file config_dir disabled_requisites extension_modules
    file_client gpg_decrypt_must_succeed hash_type id local master master_port master_type
    mine_get pillar_includes_override_sls pillar_merge_lists
    pillar_raise_on_missing pillar_roots pillar_source_merging_strategy pillarenv
    pillarenv_from_saltenv pki_dir root_dir saltenv sock_dir test transport user
""".split()

# The version of what `describe` writes. Raise it when an older service would misread the file.
INVENTORY_FORMAT = 1

# What these give is the pillar, or may be another minion's. The service works it out from the pillar roots.
NEVER_STORED = ["pillar.*", "config.*", "sdb.*", "mine.*"]

# A shorter value of the pillar would be found in almost any text.
DISTINCTIVE_LENGTH = 4

# The modules of which the service has functions built in. A test holds this to the service's list.
BUILT_IN_MODULES = """
    config cp defaults file grains hashutil jinja log match netaddress network pillar pkg slsutil test
""".split()

# Only a custom module that spells one of those names can take it.
BUILT_IN_NAME = re.compile(f"[\"']({'|'.join(BUILT_IN_MODULES)})[\"']".encode())

# JSON with tags for what JSON lacks. Python reads it many times as fast as YAML.
TYPED_JSON = "application/vnd.saltern.typed+json"
TAGS: dict[str, Callable[[Any], Any]] = {
    "!tuple": tuple,
    "!set": set,
    "!bytes": base64.b64decode,
    "!float": float,
    "!dict": dict,
    "!ordered": OrderedDict,
}

# Each thread's open connection.
KEPT = threading.local()


def ping():
    """
    True if the service can render.

    CLI Example:

    .. code-block:: bash

        salt '*' saltern.ping
    """
    return _exchange("GET", "readyz")["status"] == "ok"


def sent_opts(opts=None):
    """
    The options that the service is told.

    CLI Example:

    .. code-block:: bash

        salt '*' saltern.sent_opts
    """
    extra = _patterns("send_opts")
    return {
        name: value
        for name, value in (__opts__ if opts is None else opts).items()
        if name in HARMLESS_OPTS or (_matches(name, extra) and not str(name).startswith("saltern."))
    }


def ask(route, run_opts=None, relay_logs=False, **fields):
    """
    Post to a rendering route, with this minion's id, grains, pillar and options
    unless ``fields`` has others, and return the whole reply. A field of None is left out.

    A call that the service needs is run here if ``saltern.allow`` names it, and
    is appended to ``answers``, so that a later request can use the same list.

    ``run_opts`` are the options of a state run or of a pillar, which has its own. With
    ``relay_logs``, the templates' log calls and the service's warnings go to Salt's log.

    CLI Example:

    .. code-block:: bash

        salt '*' saltern.ask map path=chrony/map.jinja value=chrony explain=True
    """
    request = _request(run_opts, salt.utils.args.clean_kwargs(**fields))
    rounds = _setting("max_rounds", 100, int)
    while True:
        reply = _exchange("POST", route.lstrip("/"), request)
        if reply.get("code") != "needs_answer":
            if relay_logs:
                _relay_logs(reply)
            return reply
        if rounds <= 0:
            raise _failure(reply, "the template needs more calls than saltern.max_rounds allows")
        rounds -= 1
        request["answers"].extend([_answer(call, reply) for call in reply["needs"]])


def show_sls(mods=None, **fields):
    """
    As ``state.show_sls``, or ``state.show_highstate`` with no ``mods``, in one request.

    CLI Example:

    .. code-block:: bash

        salt '*' saltern.show_sls chrony
    """
    return ask("states", sls=mods and salt.utils.args.split_input(mods), **fields)["data"]


def apply(mods: Any = None, **kwargs: Any) -> Any:
    """
    As ``state.apply``, with the high data from the service in one request.
    It takes the same arguments, such as ``test``, ``pillar``, ``saltenv`` and ``queue``.

    CLI Example:

    .. code-block:: bash

        salt '*' saltern.apply
        salt '*' saltern.apply chrony test=True
    """
    if "saltern.run_served" not in __utils__:
        raise CommandExecutionError("saltern.apply needs the folder _utils of the integration: run saltutil.sync_all")
    return __utils__["saltern.run_served"](__salt__["state.apply"], mods, kwargs)


def check(mods=None, **fields):
    """
    What would fail in applying ``mods``, or the highstate. Fails if a finding is an error.
    The calls that ``saltern.allow`` names are run, and the others are unknown.

    CLI Example:

    .. code-block:: bash

        salt '*' saltern.check
    """
    findings = _answered_check(mods, fields)[0]["data"]
    if any(finding["severity"] == "error" for finding in findings):
        __context__["retcode"] = 1
    return findings


def describe(mods: Any = None) -> dict[str, Any]:
    """
    This minion's entry of an inventory: its grains, its mine, and the answers to
    the calls in ``saltern.allow`` that ``mods``, or else its highstate, makes.
    Whatever holds a value of the pillar is left out, and named in ``withheld``.

    CLI Example:

    .. code-block:: bash

        salt '*' saltern.describe --out=json --static > minions.json
    """
    grains = _plain(__grains__, set())
    # It changes with each restart, and the file is meant to be committed.
    grains.pop("pid", None)
    storable = _storable(grains)
    entry = {"saltern_format": INVENTORY_FORMAT, "id": __opts__["id"], "grains": grains}
    entry.update({name: __opts__[name] for name in ("saltenv", "pillarenv") if __opts__.get(name)})
    mine, mine_config, withheld_mine = _own_mine(storable)
    answers, withheld_answers = [], set()
    for answer in _answered_check(mods, {})[1] if _patterns("allow") else []:
        if storable(answer["fun"], [answer["args"], answer["kwargs"], answer["result"]]):
            answers.append(_plain(answer, set()))
        else:
            withheld_answers.add(answer["fun"])
    withheld = {"mine": withheld_mine, "answers": sorted(withheld_answers)}
    return {**entry, "mine": mine, "mine_config": mine_config, "answers": answers, "withheld": withheld}


def _answered_check(mods: Any, fields: dict[str, Any]) -> tuple[dict[str, Any], list[dict[str, Any]]]:
    """
    The last reply and its answers. A check goes on past the calls that are not allowed,
    and reaches the templates of managed files too.
    """
    answers: list[dict[str, Any]] = list(fields.get("answers") or [])
    failed: list[dict[str, Any]] = []
    allowed = _patterns("allow")
    sls = mods and salt.utils.args.split_input(mods)
    while True:
        reply = ask("check", **{"sls": sls, **fields, "answers": answers, "show_needs": True})
        needs = reply["needs"]
        # One at a time, since an answer may show that a later call is never made.
        call = next((call for call in needs if _matches(call["fun"], allowed) and call not in failed), None)
        if call is None:
            return reply, answers
        if len(answers) + len(failed) >= _setting("max_rounds", 100, int):
            raise CommandExecutionError("the states make more calls than saltern.max_rounds allows")
        try:
            answer = _answer(call, {"code": "needs_answer"})
            _typed(answer)  # It fails for a result that cannot be sent.
            answers.append(answer)
        except CommandExecutionError as exc:
            log.warning("%s", exc)
            failed.append(call)


def _own_mine(storable: Callable[[str, Any], bool]) -> tuple[dict[str, Any], dict[str, Any], list[str]]:
    """What ``mine.update`` would send; who may read the entries of the config file; and the names withheld."""
    configured = __opts__.get("mine_functions") or {}
    mine, mine_config, withheld = {}, {}, []
    for name, definition in copy.deepcopy(__salt__["config.merge"]("mine_functions", {}) or {}).items():
        fun, args, kwargs, acl = salt.utils.mine.parse_function_definition(definition)
        fun = fun or name
        try:
            result = salt.utils.functools.call_function(__salt__[fun], *args, **kwargs)
        except Exception:
            # As in `mine.update`, a function that is missing or fails has no entry.
            continue
        if name in configured:
            mine_config[name] = acl
        if storable(fun, result):
            mine[name] = _plain(result, set())
        # Who may read it is part of the pillar then, so the service must find it there.
        if name not in mine or (acl and name not in configured):
            withheld.append(name)
    return mine, mine_config, withheld


def _leaves(value: Any, path: str = "") -> Iterator[tuple[str, str]]:
    """Each string and number in ``value``, as text, with its colon path."""
    if isinstance(value, collections.abc.Mapping):
        for key, item in value.items():
            yield from _leaves(item, f"{path}:{key}" if path else str(key))
    elif isinstance(value, (list, tuple)):
        for item in value:
            yield from _leaves(item, path)
    elif isinstance(value, bytes):
        yield path, value.decode(errors="replace")
    elif value is not None and not isinstance(value, bool):
        yield path, str(value)


def _storable(grains: dict[str, Any]) -> Callable[[str, Any], bool]:
    """The test of whether what a function gave may be written down: it holds no pillar, and JSON keeps it."""
    # The names of mine functions, and the grains, are in the file in any case.
    public = ["mine_functions:*:mine_function", *_patterns("public_pillar")]
    secrets = {
        text.strip().lower()
        for path, text in _leaves(__pillar__)
        if len(text.strip()) >= DISTINCTIVE_LENGTH and not _matches(path, public)
    } - {text.lower() for _, text in _leaves(grains)}

    def storable(fun: str, value: Any) -> bool:
        beyond_json: set[str] = set()
        try:
            # In JSON's spelling, so that keys are searched too.
            text = json.dumps(_plain(value, beyond_json), default=str, skipkeys=True, ensure_ascii=False).lower()
        except CommandExecutionError:
            return False
        holds_pillar = any(json.dumps(secret, ensure_ascii=False)[1:-1] in text for secret in secrets)
        return not (beyond_json or holds_pillar or _matches(fun, NEVER_STORED))

    return storable


def _profile() -> str:
    """The release that runs this code. For a pillar that is the master's, whatever the minion's grains say."""
    release = salt.version.__version_info__[0]
    if release not in RELEASES:
        raise CommandExecutionError(f"saltern cannot render as Salt {release}: it knows {', '.join(map(str, RELEASES))}")
    return f"salt-{release}"


def _request(run_opts: Any, fields: dict[str, Any]) -> dict[str, Any]:
    """Every request is made here: this minion, with ``fields`` laid over it."""
    opts = __opts__ if run_opts is None else run_opts
    # Outside a run, a minion does not know these. The service reads the master's config, so its values stand.
    masters = MASTERS_OPTS if run_opts is None and opts["file_client"] != "local" else []
    request = {
        "id": opts["id"],
        "saltenv": opts.get("saltenv"),
        "grains": __grains__,
        "pillar": __pillar__,
        "opts": {name: value for name, value in sent_opts(opts).items() if name not in masters},
        "overridden": _overridden(),
        "profile": _profile(),
        "answers": [],
        **fields,
    }
    stock = salt.config.DEFAULT_MINION_OPTS
    known = {*(request["opts"] or {}), *masters, "grains", "pillar"}
    changed = (name for name in {*opts, *stock} - known if opts.get(name) != stock.get(name))
    request.setdefault("withheld_opts", sorted(filter(None, map(str, changed))))
    return {name: value for name, value in request.items() if value is not None}


def _overridden() -> list[str]:
    """The service's built-in modules and functions that a custom module replaces here."""
    folders = [pathlib.Path(__opts__["extension_modules"], "modules")]
    for folder in __opts__.get("module_dirs") or []:
        folders += [pathlib.Path(folder, name) for name in ("", "modules", "_modules")]
    names = {name for name in __opts__.get("providers") or {} if name in BUILT_IN_MODULES}
    files = {file: file.stem for folder in folders for file in folder.glob("*.py")}
    files.update({file: file.parent.name for folder in folders for file in folder.glob("*/__init__.py")})
    # Of two files with one name, the loader sees only the custom one.
    names.update(stem for stem in files.values() if stem in BUILT_IN_MODULES)
    others = {file: stem for file, stem in files.items() if stem not in (*BUILT_IN_MODULES, "saltern")}
    key = ("saltern.taken", *((file, file.stat().st_mtime_ns) for file in others))
    if key not in __context__:
        __context__[key] = _taken_by(others, folders, set(files.values()))
    return sorted(names.union(__context__[key]))


def _taken_by(files: dict[pathlib.Path, str], folders: list[pathlib.Path], stems: set[str]) -> list[str]:
    """The functions that ``files`` have under a built-in module's name. Salt's loader says which, and who wins."""
    texts = ((stem, file.read_bytes()) for file, stem in files.items())
    suspects = {stem for stem, text in texts if b"__virtual" in text and BUILT_IN_NAME.search(text)}
    if not suspects:
        return []
    # A loader of their own, since asking the minion's for a name that nobody has would load every module.
    loader = salt.loader.LazyLoader(
        [str(folder) for folder in folders],
        {**__opts__, "disable_modules": list(stems - suspects)},
        loaded_base_name="salt.loaded.saltern",
        pack={"__salt__": __salt__, "__utils__": __utils__, "__proxy__": __proxy__},
        extra_module_dirs=__utils__.value().module_dirs,
    )
    claimed = [name for name in loader if name.partition(".")[0] in BUILT_IN_MODULES]
    return [name for name in claimed if name in __salt__ and ".ext." in __salt__[name].__module__]


def _relay_logs(reply: dict[str, Any]) -> None:
    for entry in reply["logs"]:
        level = logging.getLevelName(entry["level"].upper())
        log.log(level if isinstance(level, int) else logging.ERROR, "%s", entry["message"])
    for warning in reply["warnings"]:
        log.warning("%s%s", _place(warning), warning["detail"])


def _setting(name, default, kind):
    value = __opts__.get(f"saltern.{name}")
    if value is None:
        return default
    if not isinstance(value, kind):
        raise CommandExecutionError(f"the option saltern.{name} cannot be of type {type(value).__name__}")
    return value


def _patterns(name):
    return _setting(name, [], list)


def _matches(name, patterns):
    return any(fnmatch.fnmatchcase(str(name), str(pattern)) for pattern in patterns)


def _master_tops() -> Any:
    """What all ``master_tops`` give this minion. That may stand for each, since joining them drops repeats."""
    opts = salt.utils.state.get_sls_opts(__opts__)
    with salt.state.HighState(opts, initial_pillar=dict(__pillar__)) as state:
        return state._master_tops()


def _answer(call, problem):
    fun = call["fun"]
    # Every highstate asks for these, so they need no ``saltern.allow``.
    if fun.startswith("master_tops.") and call["args"] == [__opts__["id"]]:
        return {**call, "result": _master_tops()}
    if not _matches(fun, _patterns("allow")):
        raise _failure(problem, f"the template calls {fun}, which is not in saltern.allow")
    module, _, name = fun.partition(".")
    if module == "filter":
        function = salt.utils.decorators.jinja.JinjaFilter.salt_jinja_filters.get(name)
    else:
        function = __salt__.get(fun)
    if function is None:
        raise _failure(problem, f"{fun} is not available here")
    # The function may change its arguments, and the answer must repeat them as they were asked.
    args, kwargs = _plain([call["args"], call["kwargs"]], set())
    try:
        return {**call, "result": function(*args, **kwargs)}
    except Exception as exc:
        raise _failure(problem, f"{fun} failed: {exc}") from exc


def _plain(value, beyond_json):
    """A copy in built-in types. Adds to ``beyond_json`` what JSON would change."""
    if isinstance(value, str):
        return str(value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, collections.abc.Mapping):
        if not all(isinstance(key, str) for key in value):
            beyond_json.add("keys")
        return {key: _plain(item, beyond_json) for key, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(item, beyond_json) for item in value]
    if not isinstance(value, (float, bytes)):
        raise CommandExecutionError(f"a value of type {type(value).__name__} cannot be sent to saltern")
    if isinstance(value, bytes) or not math.isfinite(value):
        beyond_json.add("scalars")
    return value


def _typed(value: Any) -> Any:
    """``value`` with the tags of typed JSON."""
    return _tagged(value, _repeated(value), {})


def _repeated(whole: Any) -> dict[int, Any]:
    """By ``id``, the dicts and lists that stand in more than one place, as YAML's aliases make them."""
    met, repeated, waiting = {}, {}, [whole]
    while waiting:
        value = waiting.pop()
        if isinstance(value, tuple):
            waiting.extend(value)
        elif id(value) in met:
            repeated[id(value)] = value
        elif isinstance(value, (list, collections.abc.Mapping)):
            met[id(value)] = value
            items = value if isinstance(value, list) else value.values()
            waiting.extend(item for item in items if not isinstance(item, (str, int)))
    return repeated


def _tagged(value: Any, repeated: dict[int, Any], anchors: dict[int, int]) -> Any:
    if value is None or isinstance(value, (str, int)):
        return value
    if id(value) in anchors:
        return {"!alias": anchors[id(value)]}
    if id(value) not in repeated:
        return _tagged_content(value, repeated, anchors)
    number = anchors[id(value)] = len(anchors)
    return {"!anchor": [number, _tagged_content(value, repeated, anchors)]}


def _tagged_content(value: Any, repeated: dict[int, Any], anchors: dict[int, int]) -> Any:
    if isinstance(value, list):
        return [_tagged(item, repeated, anchors) for item in value]
    if isinstance(value, collections.abc.Mapping):
        is_ordered = isinstance(value, collections.OrderedDict)
        if not is_ordered and all(isinstance(key, str) and key[:1] != "!" for key in value):
            return {key: _tagged(item, repeated, anchors) for key, item in value.items()}
        pairs = [_tagged(list(pair), repeated, anchors) for pair in value.items()]
        return {"!ordered" if is_ordered else "!dict": pairs}
    if isinstance(value, tuple):
        return {"!tuple": _tagged(list(value), repeated, anchors)}
    if isinstance(value, bytes):
        return {"!bytes": base64.b64encode(value).decode()}
    if isinstance(value, float):
        return value if math.isfinite(value) else {"!float": repr(value)}
    raise CommandExecutionError(f"a value of type {type(value).__name__} cannot be sent to saltern")


def _untagged(anchors: dict[int, Any], mapping: dict[str, Any]) -> Any:
    if len(mapping) == 1:
        for key, content in mapping.items():
            if key in TAGS:
                return TAGS[key](content)
            if key == "!anchor":
                return anchors.setdefault(*content)
            if key == "!alias":
                return anchors[content]
    return mapping


def _send(url: urllib.parse.SplitResult, *request: Any) -> tuple[http.client.HTTPResponse, bytes]:
    """Sends on this thread's kept connection. No request changes anything, so one may be repeated."""
    # A forked process must not share its parent's socket.
    key = (os.getpid(), url, __opts__.get("saltern.timeout"), __opts__.get("saltern.ca_file"))
    if getattr(KEPT, "key", None) != key:
        KEPT.connection, KEPT.key = _connection(url), key
    connection = KEPT.connection
    while True:
        was_open = connection.sock is not None
        try:
            connection.request(*request)
            response = connection.getresponse()
            return response, response.read()
        except BaseException as exc:
            connection.close()
            # The service, or a proxy, may have closed it while it was idle.
            if not (was_open and isinstance(exc, (ConnectionError, ssl.SSLError))):
                raise


def _connection(url):
    """Not urllib: it would follow a redirect, or a proxy variable, with the token and the pillar."""
    timeout = _setting("timeout", 30, (int, float))
    if url.scheme == "http":
        return http.client.HTTPConnection(url.hostname, url.port, timeout=timeout)
    context = ssl.create_default_context(cafile=_setting("ca_file", None, str))
    return http.client.HTTPSConnection(url.hostname, url.port, timeout=timeout, context=context)


def _exchange(method, route, request=None):
    """The reply, or a ``needs_answer`` problem. Any other failure is raised."""
    url = urllib.parse.urlsplit(_setting("url", "http://127.0.0.1:8080", str))
    if url.scheme not in ("http", "https") or not url.hostname:
        raise CommandExecutionError("the option saltern.url must start with http:// or https:// and a host")
    headers, body = {"Accept": f"{TYPED_JSON}; aliases=true"}, None
    if request is not None:
        headers["Content-Type"], body = TYPED_JSON, json.dumps(_typed(request)).encode()
    token = _setting("token", "", str).strip()
    if not token.isprintable():
        raise CommandExecutionError("the option saltern.token must be one line")
    if token:
        headers["Authorization"] = f"Bearer {token}"

    service = f"saltern at {url.netloc.rpartition('@')[2]}"
    try:
        response, content = _send(url, method, f"{url.path.rstrip('/')}/{route}", body, headers)
    except (OSError, ValueError, http.client.HTTPException) as exc:
        raise CommandExecutionError(f"cannot reach {service}: {exc}") from exc

    media_type = response.headers.get_content_type()
    if response.status == 200 and media_type in (TYPED_JSON, "application/json"):
        return json.loads(content, object_hook=functools.partial(_untagged, {}))
    if media_type != "application/problem+json":
        raise CommandExecutionError(f"{service} answered {response.status}, in {media_type}")
    problem = json.loads(content)
    if problem["code"] == "needs_answer" and "needs" in problem:
        return problem
    raise _failure(problem)


def _failure(problem, detail=None):
    problems = [{**problem, "detail": detail}] if detail else problem.get("errors", [problem])
    return CommandExecutionError("\n".join(_describe(each) for each in problems))


def _describe(problem):
    lines = [f"{_place(problem)}{problem['detail']} [saltern: {problem['code']}]"]
    if "excerpt" in problem:
        lines.append(problem["excerpt"])
    lines.extend(f"  from {link['file']}:{link['line']}" for link in problem.get("chain", []))
    return "\n".join(lines)


def _place(entry):
    parts = [str(entry[name]) for name in ("file", "line", "column") if name in entry]
    return ":".join(parts) + ": " if parts else ""
