"""Builds one program with and without looplift, and compares what the two print."""

import json
import os
import shutil
import signal
import subprocess
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from dice import Dice
from helpers import STOPPED
from program import nest_lines
from project import Sources

BUILD_SECONDS = 600
RUN_SECONDS = 60
SANITIZERS = ["-fsanitize=address,undefined,float-cast-overflow", "-fno-sanitize-recover=all"]


class Failure(Exception):
    """Failures of one `kind` count as the same while a program shrinks."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(f"{kind}: {detail.strip()[:600]}")
        self.kind = kind


def execute(kind: str, command: list[str], folder: Path, seconds: int, **settings: str) -> tuple[str, str]:
    """The command's output with its status, and its error output. It fails unless it ends as a program may.

    It has a session of its own, so that an interrupt from the terminal does not look like its failure.
    """
    with subprocess.Popen(
        command,
        cwd=folder,
        env=os.environ | settings,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            output, errors = process.communicate(timeout=seconds)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise Failure(kind, f"timed out after {seconds} s") from None
    if process.returncode not in (0, STOPPED):
        raise Failure(kind, f"status {process.returncode}: {errors}")
    return f"{output}status {process.returncode}", errors


def save(sources: Sources, folder: Path) -> None:
    """Makes the folder hold the files and nothing else."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in sources.files.items():
        (folder / name).write_bytes(text.encode())


@dataclass(frozen=True)
class Builder:
    command: list[str]
    environment: dict[str, str]
    link_flags: list[str]
    sanitize: bool

    def commands(self, sources: Sources, output: str, before: list[str], after: list[str]) -> list[list[str]]:
        """Those that build the program, with more words round each command of a compiler."""
        commands = [each if each[0] == "ar" else [*before, *each, *after] for each in sources.commands]
        return [*commands[:-1], [*commands[-1], *self.link_flags, "-o", output]]

    def lifting(self, sources: Sources) -> list[list[str]]:
        looplift = [*self.command, f"--fp={sources.arithmetic}", "--report=report.json"]
        return self.commands(sources, "lifted", looplift, [])

    def run_plain(self, sources: Sources, folder: Path) -> str:
        for command in self.commands(sources, "plain", [], SANITIZERS * self.sanitize):
            execute("invalid", command, folder, BUILD_SECONDS)
        return execute("invalid", ["./plain"], folder, RUN_SECONDS, ASAN_OPTIONS="detect_leaks=0")[0]

    def lift(self, sources: Sources, folder: Path) -> None:
        """Leaves `lifted` and `report.json` in the folder."""
        for command in self.lifting(sources):
            _, messages = execute("build", command, folder, BUILD_SECONDS, **self.environment)
            if "looplift: warning" in messages:
                raise Failure("build", messages)


def settings_for(seed: int, all_eager: bool) -> list[dict[str, str]]:
    """One run with every nest on the device, and one that is disturbed."""
    dice = Dice(seed)
    always = {"LOOPLIFT_OFFLOAD": "always"}
    disturbed = [
        {"LOOPLIFT_SWITCH_AFTER": str(dice.randint(1, 12))},
        always | {"LOOPLIFT_MEMORY": dice.choice(["2K", "6K", "24K", "100K", "300K"])},
        {"LOOPLIFT_CHECK": "1"},
        {"LOOPLIFT_RANDOM_CLOCK": str(seed + 1)},
    ]
    eager = ["1", "1"] if all_eager else dice.sample("01", 2)
    return [
        always | {"LOOPLIFT_EAGER": eager[0], "LOOPLIFT_STATS": "statistics.json"},
        dice.choice([always, *disturbed]) | {"LOOPLIFT_EAGER": eager[1]},
    ]


def compare(folder: Path, expected: str, seed: int, all_eager: bool) -> None:
    for settings in settings_for(seed, all_eager):
        under = " ".join(f"{name}={value}" for name, value in settings.items())
        found, _ = execute(f"crash under {under}", ["./lifted"], folder, RUN_SECONDS, **settings)
        if found != expected:
            pairs = zip([*expected.splitlines(), "the end"], [*found.splitlines(), "the end"])
            wanted, got = next(((a, b) for a, b in pairs if a != b), (expected, found))
            raise Failure(f"wrong under {under}", f"expected '{wanted}', found '{got}'")


def count_nests(sources: Sources, folder: Path) -> Counter[str]:
    """The nests, those that ran on the device, those of them that share a kernel, and what kinds of kernel ran."""
    file = folder / "statistics.json"
    statistics = json.loads(file.read_text()) if file.exists() else {}
    runs = statistics.get("nests", [])
    verdicts = json.loads((folder / "report.json").read_text())["nests"]
    nests = [{(name, line) for line in lines} for name, text in sources.files.items() for lines in nest_lines(text)]
    ran = {(Path(run["file"]).name, run["line"]) for run in runs if run["device_runs"]}
    moved = [nest for nest in nests if nest & ran]
    kernels = [
        {
            name
            for each in verdicts
            if (Path(each["file"]).name, each["line"]) in nest
            for name in each.get("kernels", [])
        }
        for nest in moved
    ]
    users = Counter(name for own in kernels for name in own)
    fused = sum(any(users[name] > 1 for name in own) for own in kernels)
    kinds = Counter(kind for kind in ("pipelines", "passes") if statistics.get(kind))
    return Counter(nests=len(nests), moved=len(moved), fused=fused, launched=int(bool(ran))) + kinds
