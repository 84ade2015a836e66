"""Translates each example in the manual's page on reasons, before and after its remedy.

usage: try_examples.py ROOT SCRATCH [REASON...]
"""

import json
import re
import subprocess
import sys
from pathlib import Path

EXAMPLE = re.compile(r"^(?:Before|After)(?:, with `(.*?)`)?:\n\n```(\w+)\n(.*?)```", re.M | re.S)


def looplift(folder: Path, *words: str) -> str:
    return subprocess.check_output(["looplift", *words], cwd=folder, text=True)


def outcomes(folder: Path, options: str, language: str, code: str) -> dict[str, str]:
    """By the text of each nest, its reason or "device"."""
    name = f"example.{language}"
    (folder / name).write_text(code)
    report = json.loads(looplift(folder, "report", name, "--format=json", *options.split()))
    lines = code.splitlines()
    return {
        "\n".join(lines[nest["line"] - 1 : nest["end_line"]]): nest.get("reason", "device")
        for nest in report["nests"]
    }


def faults(folder: Path, reason: str, section: str) -> list[str]:
    explained = looplift(folder, "explain", reason)
    examples = EXAMPLE.findall(section)
    before, after = (outcomes(folder, *example) for example in examples)
    checks = {
        "explain gives no remedy": "\nRemedy: " in explained,
        "explain leaves out code": all(
            line in explained for example in examples for line in example[2].splitlines()
        ),
        f"before: {before}": list(before.values()) == [reason],
        # A remedy may leave a helper loop on the host, in front of the nest.
        f"after: {after}": list(after.values())[-1:] == ["device"],
    }
    return [f"{reason}: {fault}" for fault, passes in checks.items() if not passes]


def main() -> None:
    root, folder = map(Path, sys.argv[1:3])
    folder.mkdir(exist_ok=True)
    reasons = re.findall(r'^REASON\(\w+, "(.*)"\)', (root / "tool/ir/Reasons.def").read_text(), re.M)
    page = (root / "docs/reasons.md").read_text()
    sections = dict(section.split("\n", 1) for section in page.split("\n## ")[1:])
    assert sorted(sections) == sorted(reasons), set(sections) ^ set(reasons)
    found = [f for reason in sys.argv[3:] or reasons for f in faults(folder, reason, sections[reason])]
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
