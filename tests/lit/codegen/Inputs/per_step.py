"""What a step costs, from the statistics of two runs that differ by some steps."""

import json
import sys
from pathlib import Path

short, long = (json.loads(Path(name).read_text()) for name in sys.argv[1:3])
steps = int(sys.argv[3])

for side in ("device", "host"):
    runs = f"{side}_runs"
    pairs = zip(short["nests"], long["nests"], strict=True)
    print(f"nests on the {side}: {sum(after[runs] - before[runs] >= steps for before, after in pairs)}")
print(f"launches: {(long['launches'] - short['launches']) // steps}")
print(f"bytes: {sum(long[key] - short[key] for key in ('bytes_to_device', 'bytes_to_host')) // steps}")
