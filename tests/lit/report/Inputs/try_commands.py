"""Runs the `sh` blocks of pages of the manual in the working folder, with builds on the emulator.

A `text` block that directly follows one holds lines that it must print. Blocks that call ./dev are
what runs this test, and are left out.
"""

import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"^```sh\n([^`]*)```\n(?:\n```text\n([^`]*)```)?", re.M)


def main() -> None:
    for page in sys.argv[1:]:
        blocks = [block for block in BLOCK.findall(Path(page).read_text()) if "./dev" not in block[0]]
        assert blocks, f"{page} shows no commands"
        for commands, shown in blocks:
            script = commands.replace("looplift build", "looplift build --emulate")
            printed = subprocess.check_output(["bash", "-exo", "pipefail", "-c", script], text=True)
            missing = set(shown.splitlines()) - set(printed.splitlines())
            assert not missing, f"{page} shows {missing}, but the output is:\n{printed}"


if __name__ == "__main__":
    main()
