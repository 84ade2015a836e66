"""Translates each example in the manual's page on reasons, before and after its remedy.

usage: try_examples.py ROOT SCRATCH [REASON...]
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

EXAMPLE = re.compile(r"^(?:Before|After)(?:, with `(.*?)`)?:\n\n```(\w+)\n(.*?)```", re.M | re.S)


def looplift(folder: Path, *words: str) -> str:
    return subprocess.check_output(["looplift", *words], cwd=folder, text=True)


def report_on(folder: Path, options: str, language: str, code: str) -> Any:
    name = f"example.{language}"
    (folder / name).write_text(code)
    return json.loads(looplift(folder, "report", name, "--format=json", *options.split()))


def faults(folder: Path, reason: str, case: str) -> list[str]:
    """A case is a remedy, with an example before and after it."""
    explained = looplift(folder, "explain", reason)
    examples = EXAMPLE.findall(case)
    reports = [report_on(folder, *example) for example in examples]
    before, after = ([nest.get("reason", "device") for nest in one["nests"]] for one in reports)
    remedy = case.split("\nRemedy: ")[1].split(".\n")[0].replace("`", "'")
    offered = [problem["remedy"] for problem in reports[0]["problems"]]
    checks = {
        "explain gives no remedy": f"\nRemedy: {remedy}" in explained,
        "explain leaves out code": all(
            line in explained for example in examples for line in example[2].splitlines()
        ),
        f"before: {before}": before == [reason],
        f"the report says {offered}": remedy in offered,
        # A remedy may leave a helper loop on the host, in front of the nest.
        f"after: {after}": after[-1:] == ["device"],
    }
    return [f"{reason}, '{remedy}': {fault}" for fault, passes in checks.items() if not passes]


def main() -> None:
    root, folder = map(Path, sys.argv[1:3])
    folder.mkdir(exist_ok=True)
    reasons = re.findall(r'^REASON\(\w+, "(.*)"\)', (root / "tool/ir/Reasons.def").read_text(), re.M)
    page = (root / "docs/reasons.md").read_text()
    sections = dict(section.split("\n", 1) for section in page.split("\n## ")[1:])
    assert sorted(sections) == sorted(reasons), set(sections) ^ set(reasons)
    found = [
        fault
        for reason in sys.argv[3:] or reasons
        for case in sections[reason].split("\n### ")
        for fault in faults(folder, reason, case)
    ]
    sys.exit("\n".join(found) or None)


if __name__ == "__main__":
    main()
