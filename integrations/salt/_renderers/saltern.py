"""
Have a saltern service run a file's Jinja. It needs the execution module of the same name.

``#!saltern`` stands for ``#!jinja|yaml``. ``#!saltern jinja`` stands for ``#!jinja``
and starts a longer pipe, such as ``#!saltern jinja|json``.

The service gets the text that Salt has read, and its output goes through Salt's own
YAML renderer, so keys, order and types are Salt's. What the service could not render
as Salt would is refused.
"""

import io
import os
import pathlib
import re

import salt.utils.files
import salt.utils.templates
from salt.exceptions import CommandExecutionError, SaltRenderError

# What Salt passes to every renderer for its own use. Other keywords are the template's variables.
PLUMBING = ("rendered_sls", "_pillar_rend")

IMPORT_TAG = re.compile(r"\{%[-+]?\s*(?:from|import(?:_yaml|_json|_text)?|include|extends)\b\s*")
WHOLE_NAME = re.compile(r"""(['"])(\w[^'"\\]*)\1\s*(?:(?:as|import|with|without|ignore)\b|[-+]?%\})""")
TAG_OPTIONS = ("block_start_string", "block_end_string", "line_statement_prefix")


def render(template, saltenv="base", sls="", argline="", context=None, tmplpath=None, renderers=None, **kws):
    """The file's data, or with the argument ``jinja`` its text."""
    if argline not in ("", "jinja"):
        raise SaltRenderError(f"Unknown renderer option: {argline}")
    if "saltern.ask" not in __salt__:
        raise _refusal("the execution module saltern is not loaded here")
    variables = {name: value for name, value in kws.items() if name not in PLUMBING}
    variables.update({"saltenv": saltenv, "sls": sls, **(context or {})})
    source = template if isinstance(template, str) else template.read()
    request = _request(source, saltenv, tmplpath, variables, kws.get("_pillar_rend", False))

    text = _ask("render", request, renderer="jinja", relay_logs=True)["text"]
    if argline:
        return io.StringIO(text)
    try:
        return renderers["yaml"](text, saltenv, sls)
    except SaltRenderError:
        # Salt knows the line of the output. The service fails with the line of the template.
        _ask("render", request, renderer="jinja|yaml")
        raise


def _ask(route, request, **fields):
    try:
        return __salt__["saltern.ask"](route, **request, **fields)
    except CommandExecutionError as exc:
        raise SaltRenderError(str(exc)) from exc


def _refusal(reason):
    return SaltRenderError(f"{reason}. To have Salt render this file, start it with #!jinja|yaml")


def _request(source, saltenv, tmplpath, variables, is_pillar):
    if is_pillar:
        roots = __opts__["pillar_roots"].get(saltenv, [])
    else:
        roots = [os.path.join(__opts__["cachedir"], "files", saltenv)]
    path = _path_in(roots, tmplpath)
    request = {
        "run_opts": __opts__,
        "grains": __grains__,
        "pillar": __pillar__,
        # A pillar's environment need not be one of the file roots.
        "saltenv": None if is_pillar else saltenv,
        "files": {path: source},
        "answers": [],
        **_target(path, source, tmplpath, variables),
    }
    if is_pillar:
        _add_pillar_imports(source, roots, request["files"])
    return request


def _path_in(roots, tmplpath):
    """The name that the file has for the service, and in its errors."""
    if tmplpath in (None, ":string:"):
        return "<string>"
    file = pathlib.Path(os.path.abspath(tmplpath))
    folders = (pathlib.Path(os.path.abspath(root)) for root in roots)
    return file.relative_to(next((root for root in folders if root in file.parents), file.anchor)).as_posix()


def _target(path, source, tmplpath, variables):
    if not variables["sls"]:
        # A top file, or the like: as a file template, it can be given Salt's own path variables.
        paths = salt.utils.templates.generate_sls_context(tmplpath, "")
        return {"path": path, "context": {**variables, **paths}}
    stem, extension = os.path.splitext(path)
    if extension != ".sls" or "." in stem:
        raise _refusal(f"{path} has no SLS name in the roots")
    cache = os.path.join(__opts__["cachedir"], "files", "")
    if "tplpath" in source and not tmplpath.startswith(cache):
        raise _refusal(f"{path} uses tplpath, which saltern takes to be under {cache}")
    return {"sls": stem.replace("/", "."), "context": variables}


def _add_pillar_imports(source, roots, files):
    """
    Add all that ``source`` imports to ``files``. The service keeps its pillar roots from
    templates, and would look for a file that was not sent among the states.
    """
    syntaxes = (__opts__.get("jinja_env") or {}, __opts__.get("jinja_sls_env") or {})
    if any(syntax.get(option) for syntax in syntaxes for option in TAG_OPTIONS):
        raise _refusal("a pillar file's imports cannot be found when the options change Jinja's tags")
    for tag in IMPORT_TAG.finditer(source):
        literal = WHOLE_NAME.match(source, tag.end())
        name = literal and literal.group(2)
        if not name or ".." in name.split("/"):
            raise _refusal("a pillar file must import by a quoted path from the pillar roots")
        if name in files:
            continue
        found = next(filter(os.path.isfile, (os.path.join(root, name) for root in roots)), None)
        if found is None:
            raise _refusal(f"the import {name} is not in the pillar roots")
        with salt.utils.files.fopen(found, "rb") as file:
            files[name] = file.read().decode()
        _add_pillar_imports(files[name], roots, files)
