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
"""

import collections.abc
import contextlib
import fnmatch
import http.client
import json
import math
import ssl
import urllib.parse

import salt.utils.args
import salt.utils.decorators.jinja
import salt.utils.templates  # Importing it registers Salt's Jinja filters.
import salt.utils.yaml
from salt.exceptions import CommandExecutionError

# In a state run, Salt takes these from the master, whatever the minion's own config says.
MASTERS_OPTS = """
    default_top env_order file_roots jinja_env jinja_lstrip_blocks jinja_sls_env jinja_trim_blocks
    nodegroups state_auto_order state_top state_top_saltenv top_file_merging_strategy
""".split()

# An option may hold a password under any name, so only those known to be harmless are sent.
HARMLESS_OPTS = MASTERS_OPTS + """
    __cli __role allow_undefined cachedir conf_file config_dir disabled_requisites extension_modules
    file_client hash_type id local master master_port master_type pillar_merge_lists
    pillar_raise_on_missing pillar_roots pillar_source_merging_strategy pillarenv
    pillarenv_from_saltenv pki_dir root_dir saltenv sock_dir test transport user
""".split()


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


def ask(route, **fields):
    """
    Post to a rendering route, with this minion's id, grains, pillar and options
    unless ``fields`` has others, and return the whole reply. A field of None is left out.

    A call that the service needs is run here if ``saltern.allow`` names it, and
    is appended to ``answers``, so that a later request can use the same list.

    CLI Example:

    .. code-block:: bash

        salt '*' saltern.ask map path=chrony/map.jinja value=chrony explain=True
    """
    request = {**_minion_fields(), **salt.utils.args.clean_kwargs(**fields)}
    request = {name: value for name, value in request.items() if value is not None}
    rounds = _setting("max_rounds", 100, int)
    while True:
        reply = _exchange("POST", route.lstrip("/"), request)
        if reply.get("code") != "needs_answer":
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


def check(mods=None, **fields):
    """
    What would fail in applying ``mods``, or the highstate. Fails if a finding is an error.

    CLI Example:

    .. code-block:: bash

        salt '*' saltern.check
    """
    findings = ask("check", sls=mods and salt.utils.args.split_input(mods), **fields)["data"]
    if any(finding["severity"] == "error" for finding in findings):
        __context__["retcode"] = 1
    return findings


def _minion_fields():
    opts = sent_opts()
    if __opts__["file_client"] != "local":
        # The service reads the master's config, so its values stand.
        opts = {name: value for name, value in opts.items() if name not in MASTERS_OPTS}
    return {
        "id": __opts__["id"],
        "saltenv": __opts__.get("saltenv"),
        "grains": __grains__,
        "pillar": __pillar__,
        "opts": opts,
        "profile": "salt-3007",
        "answers": [],
    }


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


def _answer(call, problem):
    fun = call["fun"]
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


def _encode(request):
    """JSON is much quicker to write, but only YAML keeps ``80`` as a key, and bytes."""
    beyond_json = set()
    body = _plain(request, beyond_json)
    if beyond_json:
        return "application/yaml", salt.utils.yaml.safe_dump(body, sort_keys=False).encode()
    return "application/json", json.dumps(body).encode()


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
    # A YAML reply keeps keys that are not strings.
    headers, body = {"Accept": "application/yaml"}, None
    if request is not None:
        headers["Content-Type"], body = _encode(request)
    token = _setting("token", "", str).strip()
    if not token.isprintable():
        raise CommandExecutionError("the option saltern.token must be one line")
    if token:
        headers["Authorization"] = f"Bearer {token}"

    service = f"saltern at {url.netloc.rpartition('@')[2]}"
    try:
        with contextlib.closing(_connection(url)) as connection:
            connection.request(method, f"{url.path.rstrip('/')}/{route}", body, headers)
            response = connection.getresponse()
            content = response.read()
    except (OSError, ValueError, http.client.HTTPException) as exc:
        raise CommandExecutionError(f"cannot reach {service}: {exc}") from exc

    media_type = response.headers.get_content_type()
    if response.status == 200 and media_type in ("application/yaml", "application/json"):
        return salt.utils.yaml.safe_load(content)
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
