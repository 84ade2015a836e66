"""Fails if a section of a table of effects promises something of a function that `nm -u` does not list."""

import fnmatch
import re
import sys
from pathlib import Path


def expand(name: str) -> list[str]:
    found = re.fullmatch(r"(.*?)\{(.*?)\}(.*)", name)
    if not found:
        return [name]
    return [found[1] + choice + tail for choice in found[2].split(",") for tail in expand(found[3])]


called = [line.split()[-1].split("@")[0] for line in sys.stdin]
text = re.sub(r"\n +", " ", re.sub(r"#.*", "", Path(sys.argv[1]).read_text()))
section = text.split(f"\n[{sys.argv[2]}")[1].split("\n[")[0]
entries = [line.split(" = ") for line in section.splitlines() if " = " in line]
names = [
    name
    for listed, effects in entries
    if not re.search("unseen|shares", effects)
    for word in listed.split()
    for name in expand(word)
]
if uncalled := [name for name in names if not fnmatch.filter(called, name)]:
    sys.exit("never called: " + " ".join(uncalled))
