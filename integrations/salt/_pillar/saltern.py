"""
Have a saltern service compile a minion's whole pillar, in one request. It needs the
execution module of the same name, and a token with the scope ``pillar``.

.. code-block:: yaml

    ext_pillar:
      - saltern: {}
"""

import logging
from typing import Any

from salt.exceptions import CommandExecutionError

log = logging.getLogger(__name__)

__grains__: dict[str, Any]
__opts__: dict[str, Any]
__salt__: dict[str, Any]


def ext_pillar(minion_id: str, pillar: dict[str, Any], *unused: Any) -> Any:
    """The pillar of the service's roots. A failure becomes the pillar's ``_errors``, so no state runs."""
    if "saltern.ask" not in __salt__:
        raise CommandExecutionError("the execution module saltern is not loaded here")
    # Salt runs its other sources itself. A service that reads the same config must not add them again.
    others = [name for entry in __opts__["ext_pillar"] for name in entry if name != "saltern"]
    try:
        return __salt__["saltern.ask"](
            "pillar",
            run_opts={**__opts__, "id": minion_id},
            grains=__grains__,
            pillar=None,
            pillarenv=__opts__.get("pillarenv"),
            answers=[{"fun": f"ext_pillar.{name}", "result": {}} for name in others],
            require_roots=True,
            relay_logs=True,
        )["data"]
    except CommandExecutionError as exc:
        if not __opts__.get("pillar_safe_render_error", True):
            raise
        # The minion gets the message, and an excerpt of a pillar file may hold another minion's secrets.
        log.critical("saltern cannot compile the pillar of %s:\n%s", minion_id, exc)
        raise CommandExecutionError("Please see master log for details.") from None
