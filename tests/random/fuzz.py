#!/usr/bin/env python3
"""Compares random programs with their plain builds, and shrinks those that differ."""

import argparse
import math
import shutil
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from generator import generate
from judge import Builder, Failure, compare, count_nests, quick_kernel_compiler
from shrinker import shrink

ROOT = Path(__file__).resolve().parents[2]
# Below these shares, the programs no longer test the translator.
LEAST_MOVED = 0.7
LEAST_FUSED = 1 / 3
# The shares of fewer say little.
ENOUGH_NESTS = 250


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--looplift", type=Path, default=ROOT / "build/bin/looplift")
    parser.add_argument("--seed", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=10, help="the number of programs")
    parser.add_argument("--seconds", type=float, default=math.inf, help="start no program after this long")
    parser.add_argument("-j", "--jobs", type=int, default=1)
    parser.add_argument("--failures", type=Path, default=ROOT / "build/random", help="where failing programs go")
    parser.add_argument("--no-shrink", action="store_true", help="keep failing programs whole")
    parser.add_argument("--sanitize", action="store_true", help="make the plain builds with ASan and UBSan")
    parser.add_argument("--target", choices=["emulator", "gpu"], default="emulator")
    parser.add_argument("--print", action="store_true", help="print the first seed's program")
    return parser.parse_args()


class Campaign:
    def __init__(self, arguments: argparse.Namespace, scratch: Path) -> None:
        self.arguments = arguments
        self.scratch = scratch
        self.deadline = time.monotonic() + arguments.seconds
        command = [str(arguments.looplift.resolve()), "build"]
        environment = {"LOOPLIFT_CACHE": str(scratch / "cache")}
        if arguments.target == "emulator":
            command.append("--emulate")
            environment["PATH"] = quick_kernel_compiler(scratch)
        else:
            environment["NVCC_APPEND_FLAGS"] = "-Xcompiler=-O0"
        self.builder = Builder(command, environment, arguments.sanitize)

    def attempt(self, seed: int) -> Counter[str]:
        if time.monotonic() > self.deadline:
            return Counter()
        program = generate(seed)
        source = self.scratch / str(seed) / f"program{program.suffix}"
        source.parent.mkdir()

        def check(text: str) -> None:
            source.write_text(text)
            compare(source.parent, self.builder.build(source, program.arithmetic), seed)

        try:
            check(program.text())
            return count_nests(source) + Counter(passed=1)
        except Failure as failure:
            kept = self.arguments.failures / f"seed{seed}{program.suffix}"
            kept.parent.mkdir(parents=True, exist_ok=True)
            whole = self.arguments.no_shrink or failure.kind == "invalid"
            kept.write_text(program.text() if whole else shrink(program, partial(fails, check, failure.kind)))
            print(f"FAIL seed {seed}: {failure}\n  the program is {kept}, with --fp={program.arithmetic}", flush=True)
            return Counter(failed=1)
        finally:
            shutil.rmtree(source.parent)


def fails(check: Callable[[str], None], kind: str, text: str) -> bool:
    try:
        check(text)
    except Failure as failure:
        return failure.kind == kind
    return False


def report_shares(counts: Counter[str]) -> bool:
    moved, fused = counts["moved"] / counts["nests"], counts["fused"] / max(counts["moved"], 1)
    print(f"{moved:.0%} of {counts['nests']} nests ran on the device, and {fused:.0%} of those were fused")
    return moved >= LEAST_MOVED and fused >= LEAST_FUSED


def main() -> int:
    arguments = parse_arguments()
    if arguments.print:
        print(generate(arguments.seed).text(), end="")
        return 0
    seeds = range(arguments.seed, arguments.seed + arguments.count)
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(arguments.jobs) as pool:
        counts: Counter[str] = sum(pool.map(Campaign(arguments, Path(scratch)).attempt, seeds), Counter())
    if counts["nests"] and not report_shares(counts) and counts["nests"] >= ENOUGH_NESTS:
        print(f"FAIL shares: at least {LEAST_MOVED:.0%} and {LEAST_FUSED:.0%} are expected")
        counts["failed"] += 1
    print(f"random: {counts['passed']} passed, {counts['failed']} failed")
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
