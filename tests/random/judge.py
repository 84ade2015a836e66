"""Builds one program with and without looplift, and compares what the two print.

A built program is a folder with its source, the translated executable and the expected output, so
judging it takes no compiler.
"""

import json
import os
import re
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from program import nest_lines

BUILD_SECONDS = 600
RUN_SECONDS = 120
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]
# The first also gives the statistics.
SETTINGS = [
    {"LOOPLIFT_OFFLOAD": "always"},
    {"LOOPLIFT_SWITCH_AFTER": "9"},
    {"LOOPLIFT_OFFLOAD": "always", "LOOPLIFT_MEMORY": "6000"},
]


class Failure(Exception):
    """Failures of one `kind` count as the same while a program shrinks."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(f"{kind}: {detail.strip()[:600]}")
        self.kind = kind


def execute(kind: str, command: list[str], folder: Path, seconds: int, **settings: str) -> tuple[str, str]:
    """The command's output and error output, if it succeeds."""
    try:
        done = subprocess.run(
            command, cwd=folder, env=os.environ | settings, capture_output=True, errors="replace", timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise Failure(kind, f"timed out after {seconds} s") from None
    if done.returncode:
        raise Failure(kind, f"status {done.returncode}: {done.stderr}")
    return done.stdout, done.stderr


@dataclass(frozen=True)
class Builder:
    looplift: Path
    options: list[str]
    sanitize: bool

    def build(self, source: Path, arithmetic: str) -> None:
        folder = source.parent
        compiler = ["g++" if source.suffix == ".cpp" else "gcc", "-w", source.name, "-lm"]
        execute("invalid", [*compiler, *SANITIZERS * self.sanitize, "-o", "plain"], folder, BUILD_SECONDS)
        (folder / "expected").write_text(execute("invalid", ["./plain"], folder, RUN_SECONDS)[0])
        (folder / "plain").unlink()
        command = [str(self.looplift), "build", *self.options, f"--fp={arithmetic}", *compiler, "-o", "lifted"]
        _, messages = execute("build", command, folder, BUILD_SECONDS, LOOPLIFT_CACHE=str(folder.parent / "cache"))
        if "looplift: warning" in messages:
            raise Failure("build", messages)

    def write_plan(self, source: Path, arithmetic: str) -> None:
        command = [str(self.looplift), "report", source.name, "--dump=plan", f"--fp={arithmetic}"]
        (source.parent / "plan").write_text(execute("report", command, source.parent, BUILD_SECONDS)[0])


def compare(folder: Path) -> None:
    expected = (folder / "expected").read_text()
    for number, settings in enumerate(SETTINGS):
        under = " ".join(f"{name}={value}" for name, value in settings.items())
        statistics = {"LOOPLIFT_STATS": f"statistics{number}.json"}
        found, _ = execute(f"crash under {under}", ["./lifted"], folder, RUN_SECONDS, **settings, **statistics)
        if found != expected:
            pairs = zip([*expected.splitlines(), "the end"], [*found.splitlines(), "the end"])
            wanted, got = next(((a, b) for a, b in pairs if a != b), (expected, found))
            raise Failure(f"wrong under {under}", f"expected '{wanted}', found '{got}'")


def count_nests(source: Path) -> Counter[str]:
    """How many nests there are, how many ran on the device, and how many of those share a kernel in the plan."""
    statistics = source.with_name("statistics0.json")
    runs = json.loads(statistics.read_text())["nests"] if statistics.exists() else []
    on_device = {nest["line"] for nest in runs if nest["device_runs"]}
    kernels = [
        {int(line) for line in re.findall(r"^ +line (\d+)", kernel, re.MULTILINE)}
        for kernel in source.with_name("plan").read_text().split("  kernel\n")
    ]
    nests = nest_lines(source.read_text())
    moved = [nest for nest in nests if on_device.intersection(nest)]
    sharing = [[nest for nest in moved if lines.intersection(nest)] for lines in kernels]
    fused = {nest for together in sharing if len(together) > 1 for nest in together}
    return Counter(nests=len(nests), moved=len(moved), fused=len(fused))
