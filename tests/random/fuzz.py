#!/usr/bin/env python3
"""Compares random programs with their plain builds, and shrinks those that differ."""

import argparse
import math
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from enum import Enum
from pathlib import Path

from features import Feature, Size
from generator import generate
from judge import Builder, Failure, compare, count_nests, save
from project import Project, Sources
from shrinker import shrink

ROOT = Path(__file__).resolve().parents[2]
BUILT = ROOT / "build/bin/looplift"
# Below these shares, the programs no longer test the translator.
LEAST_MOVED = 0.6
LEAST_FUSED = 0.05
# The shares of fewer say little.
ENOUGH_NESTS = 200
# So many programs of stencils reach both kinds of pipeline.
ENOUGH_STENCILS = 20
SECONDS_BETWEEN_COUNTS = 30


def names_of(kind: type[Enum]) -> list[str]:
    return [name.lower() for name in kind.__members__]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    default = str(BUILT) if BUILT.exists() else "looplift"
    parser.add_argument("--looplift", default=default, help="by default the one in build/, else the one on the PATH")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=10, help="the number of programs")
    parser.add_argument("--size", choices=names_of(Size), help="of every program; by default most are small")
    parser.add_argument("--feature", choices=names_of(Feature), action="append", default=[], help="of every program")
    parser.add_argument("--until-failure", action="store_true", help="start no program after one has failed")
    parser.add_argument("--seconds", type=float, default=math.inf, help="start no program after this long")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    parser.add_argument("--failures", type=Path, default=ROOT / "build/random", help="where failing programs go")
    parser.add_argument("--no-shrink", action="store_true", help="keep failing programs whole")
    parser.add_argument("--no-audit", action="store_true", help="on the emulator, only compare the outputs")
    parser.add_argument("--sanitize", action="store_true", help="make the plain builds with ASan and UBSan")
    parser.add_argument("--target", choices=["emulator", "cuda"], default="emulator")
    parser.add_argument("--print", action="store_true", help="print the first seed's program")
    return parser.parse_args()


def project_of(seed: int, arguments: argparse.Namespace) -> Project:
    size = Size[arguments.size.upper()] if arguments.size else None
    return generate(seed, size, [Feature[name.upper()] for name in arguments.feature])


def first_architecture() -> str:
    query = ["nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"]
    return "sm_" + subprocess.check_output(query, text=True).split()[0].replace(".", "")


def choose_builder(arguments: argparse.Namespace, scratch: Path) -> Builder:
    looplift = shutil.which(arguments.looplift) or sys.exit(f"there is no '{arguments.looplift}'")
    command = [os.path.abspath(looplift), "build"]
    cache = {"LOOPLIFT_CACHE": str(scratch / "cache")}
    if arguments.target == "cuda":
        command.append(f"--arch={first_architecture()}")
        return Builder(command, cache | {"NVCC_APPEND_FLAGS": "-Xcompiler=-O0"}, [], arguments.sanitize)
    command += ["--emulate", *["--audit"] * (not arguments.no_audit)]
    # It takes a third as long as the default linker.
    link_flags = ["-fuse-ld=gold"] if shutil.which("ld.gold") else []
    return Builder(command, cache, link_flags, arguments.sanitize)


class Campaign:
    def __init__(self, arguments: argparse.Namespace, scratch: Path) -> None:
        self.arguments = arguments
        self.scratch = scratch
        self.builder = choose_builder(arguments, scratch)
        self.deadline = time.monotonic() + arguments.seconds

    def stop(self, *_: object) -> None:
        self.deadline = -math.inf

    def is_over(self) -> bool:
        return time.monotonic() > self.deadline

    def check(self, sources: Sources, seed: int) -> Counter[str]:
        folder = self.scratch / str(seed)
        save(sources, folder)
        try:
            expected = self.builder.run_plain(sources, folder)
            self.builder.lift(sources, folder)
            # Grids as small as these get pipelines only then.
            compare(folder, expected, seed, all_eager="stencils" in self.arguments.feature)
            return count_nests(sources, folder)
        finally:
            shutil.rmtree(folder)

    def fails(self, sources: Sources, seed: int, kind: str) -> bool:
        try:
            if not self.is_over():
                self.check(sources, seed)
        except Failure as failure:
            return failure.kind == kind
        return False

    def keep(self, sources: Sources, folder: Path, failure: Failure) -> None:
        save(sources, folder)
        commands = "\n".join(map(shlex.join, self.builder.lifting(sources)))
        (folder / "failure.txt").write_text(f"{commands}\n\n{failure}\n")

    def attempt(self, seed: int) -> Counter[str]:
        if self.is_over():
            return Counter()
        project = project_of(seed, self.arguments)
        sources = project.sources()
        try:
            return self.check(sources, seed) + Counter(passed=1)
        except Failure as failure:
            kept, kind = self.arguments.failures / f"seed{seed}", failure.kind
            self.keep(sources, kept, failure)
            print(f"FAIL seed {seed}: {failure}\n  the program is in {kept}", flush=True)
            if not self.arguments.no_shrink and kind != "invalid":
                self.keep(shrink(project, lambda smaller: self.fails(smaller, seed, kind)), kept, failure)
            if self.arguments.until_failure:
                self.stop()
            return Counter(failed=1)

    def run(self, seeds: range) -> Counter[str]:
        """Counts in the order of the seeds, so that a run can go on from any count that it has printed."""
        counts: Counter[str] = Counter()
        counted_at = time.monotonic()
        with ThreadPoolExecutor(self.arguments.jobs) as pool:
            for result in pool.map(self.attempt, seeds):
                counts += result
                if time.monotonic() > counted_at + SECONDS_BETWEEN_COUNTS:
                    counted_at = time.monotonic()
                    report_count(counts, seeds)
        return counts


def report_count(counts: Counter[str], seeds: range) -> None:
    tried = counts["passed"] + counts["failed"]
    seconds = sum(os.times()[:4]) / max(tried, 1)
    print(
        f"{tried} of {len(seeds)} tried: {counts['passed']} agree, and {counts['launched']} of those launched a kernel;"
        f" {seconds:.2f} CPU seconds each; the next seed is {seeds.start + tried}",
        flush=True,
    )


def report_shares(counts: Counter[str]) -> bool:
    moved, fused = counts["moved"] / counts["nests"], counts["fused"] / max(counts["moved"], 1)
    print(f"{moved:.0%} of {counts['nests']} nests ran on the device, and {fused:.0%} of those were fused")
    return moved >= LEAST_MOVED and fused >= LEAST_FUSED


def report_pipelines(counts: Counter[str]) -> bool:
    print(f"{counts['pipelines']} programs ran a pipeline of one step, and {counts['passes']} a time tile")
    needs = all if counts["passed"] >= ENOUGH_STENCILS else any
    return needs([counts["pipelines"], counts["passes"]])


def main() -> int:
    arguments = parse_arguments()
    if arguments.print:
        print(project_of(arguments.seed, arguments).sources().listing(), end="")
        return 0
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    with tempfile.TemporaryDirectory() as scratch:
        campaign = Campaign(arguments, Path(scratch))
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, campaign.stop)
        counts = campaign.run(seeds)
    report_count(counts, seeds)
    if "stencils" in arguments.feature:
        if not report_pipelines(counts):
            print("FAIL pipelines: the programs no longer reach them")
            counts["failed"] += 1
    elif counts["nests"] and not report_shares(counts) and counts["nests"] >= ENOUGH_NESTS:
        print(f"FAIL shares: at least {LEAST_MOVED:.0%} and {LEAST_FUSED:.0%} are expected")
        counts["failed"] += 1
    print(f"random: {counts['passed']} passed, {counts['failed']} failed")
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
