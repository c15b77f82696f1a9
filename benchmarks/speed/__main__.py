"""Time every backend and every interface, beside the peers: python -m benchmarks.speed [TABLE ...]

Use a quiet machine. By default, all the tables are made.
"""

import os
import sys

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", HF_UPDATE_DOWNLOAD_COUNTS="0")

from . import in_process, processes, sizes

TABLES = {
    "peers": in_process.against_peers,
    "component": in_process.component,
    "commands": processes.commands,
    "memory": processes.memory,
    "interfaces": sizes.interfaces,
    "backends": sizes.backends,
}

if set(sys.argv[1:]) - TABLES.keys():
    sys.exit(f"Tables: {', '.join(TABLES)}")
for name in sys.argv[1:] or TABLES:
    print(f"## {name}\n\n{TABLES[name]()}\n", flush=True)
