"""saltern starts this with the operator's interpreter. Its argument is the memory limit in bytes."""

import sys

if sys.version_info < (3, 10):  # noqa: UP036
    print('["ended", ["old"]]', flush=True)
    sys.exit(1)

from saltern_bridge.supervisor import supervise

supervise(int(sys.argv[1]))
