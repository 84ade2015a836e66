"""Prints where each nest in a file of statistics ran, by its line."""

import json
import sys
from pathlib import Path

for nest in sorted(json.loads(Path(sys.argv[1]).read_text())["nests"], key=lambda n: n["line"]):
    reason = f", {nest['host_reason']}" if nest["host_runs"] else ""
    print(f"{nest['line']}: {nest['device_runs']} on the device, {nest['host_runs']} on the host{reason}")
