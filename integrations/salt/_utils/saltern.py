"""
The work of ``saltern.apply``. Salt's own ``state.apply`` runs, and only its compiler
is replaced. So the arguments, the checks and the return codes are Salt's.
"""

import contextlib
import os
import pathlib
import threading
from collections.abc import Callable, Iterator
from typing import Any

import salt.payload
import salt.state
import salt.utils.files
from salt.exceptions import CommandExecutionError, SaltRenderError

__opts__: dict[str, Any]

Matches = dict[str, list[str]]


def run_served(state_apply: Callable[..., Any], mods: Any, kwargs: dict[str, Any]) -> Any:
    """Calls ``state.apply`` with a ``ServedHighState``."""
    _show_as_state_run(kwargs.get("__pub_jid"))
    with _next_highstate_served():
        return state_apply(mods, **kwargs)


class ServedHighState(salt.state.HighState):  # type: ignore[misc]
    """Salt's compiler, with the top file and the SLS files left to the service."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # The reply that came with the top. It and the answers hold until Salt syncs other modules.
        self._early: Any = None
        self._answers: list[dict[str, Any]] = []
        self._modules = self._synced_modules()
        self._matches: Matches = {}

    def get_top(self, context: Any = None) -> dict[str, Any]:
        """Asks the service for the matches. Salt's matchers are slow, so they get an empty top."""
        try:
            self._early = self._ask("states", show_top=True, show_rendered=True)
            self._matches = self._early["top"]
        except CommandExecutionError:
            # The states may need a module that Salt syncs only once it has the top.
            self._matches = self._top_alone()
        return {}

    def top_matches(self, top: dict[str, Any]) -> Matches:
        """The service's matches, joined with those of the ``master_tops`` as Salt joins them."""
        matches = dict(self._matches)
        for saltenv, external in super().top_matches(top).items():
            own = matches.get(saltenv, [])
            first, second = (external, own) if self.opts.get("master_tops_first") else (own, external)
            matches[saltenv] = first + [name for name in second if name not in first]
        return matches

    def render_highstate(self, matches: Matches, context: Any = None) -> tuple[dict[str, Any], list[str]]:
        if self._modules != self._synced_modules():
            self._early, self._answers = None, []
        wanted = {saltenv: list(map(str, names)) for saltenv, names in matches.items()}
        try:
            reply = self._early
            if reply is None or list(reply["top"].items()) != list(wanted.items()):
                reply = self._ask("states", top=wanted, show_rendered=True)
        except CommandExecutionError as exc:
            return {}, [str(exc)]
        # Salt 3006 lets a state require an SLS that was rendered and gave no state.
        if hasattr(self.state, "_processed_sls_files"):
            self.state._processed_sls_files.update(name.partition(":")[2] for name in reply["rendered"])
        # The run's return code is worked out from this dict.
        self.building_highstate.update(reply["data"])
        return self.building_highstate, []

    def _top_alone(self) -> Any:
        try:
            return self._ask("top")["data"]
        except CommandExecutionError as exc:
            raise SaltRenderError(str(exc)) from exc

    def _ask(self, route: str, **fields: Any) -> Any:
        # These functions see the run's own pillar, grains and options.
        ask = self.state.functions["saltern.ask"]
        return ask(route, run_opts=self.state.opts, answers=self._answers, relay_logs=True, **fields)

    def _synced_modules(self) -> dict[pathlib.Path, int]:
        folder = pathlib.Path(self.opts["extension_modules"])
        return {path: path.stat().st_mtime_ns for path in folder.rglob("*.py")}


@contextlib.contextmanager
def _next_highstate_served() -> Iterator[None]:
    """Salt has no hook for its compiler. Other threads, and runs that a state starts, keep Salt's own."""
    own, thread = salt.state.HighState, threading.current_thread()
    unused = [ServedHighState]

    class Switch(own):  # type: ignore[misc, valid-type]
        def __new__(cls, *args: Any, **kwargs: Any) -> Any:
            if not unused or threading.current_thread() is not thread:
                return own(*args, **kwargs)
            restore()
            return unused.pop()(*args, **kwargs)

    def restore() -> None:
        if salt.state.HighState is Switch:
            salt.state.HighState = own

    salt.state.HighState = Switch
    try:
        yield
    finally:
        restore()
        unused.clear()


def _show_as_state_run(jid: str | None) -> None:
    """Salt keeps state runs apart by the names of the running jobs, and counts only ``state.*``."""
    record = pathlib.Path(__opts__["cachedir"], "proc", str(jid))
    if not record.is_file():
        return
    job = salt.payload.loads(record.read_bytes())
    # Outside the folder, since Salt deletes a record that it finds half written.
    draft = record.parent.with_name(f"saltern-{jid}")
    with salt.utils.files.set_umask(0o077):
        draft.write_bytes(salt.payload.dumps({**job, "fun": "state.apply"}))
    os.replace(draft, record)
