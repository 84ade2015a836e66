"""Builds one program with and without looplift, and compares what the two print."""

import json
import os
import random
import shlex
import shutil
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from program import nest_lines

BUILD_SECONDS = 600
RUN_SECONDS = 120
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]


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


def quick_kernel_compiler(folder: Path) -> str:
    """A PATH on which `c++`, the compiler of the emulator's kernels, does not optimise: it takes a quarter as long."""
    compiler = shutil.which("clang++-22") or shutil.which("c++") or "g++"
    (folder / "c++").write_text(f'#!/bin/sh\nexec {shlex.quote(compiler)} "$@" -O0\n')
    (folder / "c++").chmod(0o700)
    return f"{folder}{os.pathsep}{os.environ['PATH']}"


@dataclass(frozen=True)
class Builder:
    command: list[str]
    environment: dict[str, str]
    sanitize: bool

    def build(self, source: Path, arithmetic: str) -> str:
        """Leaves `lifted` and `report.json` beside the source, and returns the plain build's output."""
        folder = source.parent
        compiler = ["g++" if source.suffix == ".cpp" else "gcc", "-w", source.name, "-lm"]
        execute("invalid", [*compiler, *SANITIZERS * self.sanitize, "-o", "plain"], folder, BUILD_SECONDS)
        expected, _ = execute("invalid", ["./plain"], folder, RUN_SECONDS)
        command = [*self.command, f"--fp={arithmetic}", "--report=report.json", *compiler, "-o", "lifted"]
        _, messages = execute("build", command, folder, BUILD_SECONDS, **self.environment)
        if "looplift: warning" in messages:
            raise Failure("build", messages)
        return expected


def settings_for(seed: int) -> list[dict[str, str]]:
    dice = random.Random(seed)
    always = {"LOOPLIFT_OFFLOAD": "always"}
    disturbed = [
        {"LOOPLIFT_SWITCH_AFTER": str(dice.randint(3, 30))},
        always | {"LOOPLIFT_MEMORY": dice.choice(["6K", "24K", "100K", "300K"])},
        {"LOOPLIFT_CHECK": "1"},
    ]
    return [
        always | {"LOOPLIFT_STATS": "statistics.json"},
        always | {"LOOPLIFT_EAGER": "1"},
        *(settings | {"LOOPLIFT_EAGER": dice.choice("011")} for settings in disturbed),
    ]


def compare(folder: Path, expected: str, seed: int) -> None:
    for settings in settings_for(seed):
        under = " ".join(f"{name}={value}" for name, value in settings.items())
        found, _ = execute(f"crash under {under}", ["./lifted"], folder, RUN_SECONDS, **settings)
        if found != expected:
            pairs = zip([*expected.splitlines(), "the end"], [*found.splitlines(), "the end"])
            wanted, got = next(((a, b) for a, b in pairs if a != b), (expected, found))
            raise Failure(f"wrong under {under}", f"expected '{wanted}', found '{got}'")


def count_nests(source: Path) -> Counter[str]:
    """How many nests there are, how many ran on the device, and how many of those share a kernel with another."""
    statistics = source.with_name("statistics.json")
    runs = json.loads(statistics.read_text())["nests"] if statistics.exists() else []
    verdicts = json.loads(source.with_name("report.json").read_text())["nests"]
    nests = nest_lines(source.read_text())
    moved = [nest for nest in nests if any(run["device_runs"] and run["line"] in nest for run in runs)]
    kernels = [
        {name for each in verdicts if each["line"] in nest for name in each.get("kernels", [])} for nest in moved
    ]
    users = Counter(name for own in kernels for name in own)
    return Counter(
        nests=len(nests), moved=len(moved), fused=sum(any(users[name] > 1 for name in own) for own in kernels)
    )
