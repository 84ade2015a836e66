#!/usr/bin/env python3
"""Compares random programs with their plain builds, and shrinks those that differ."""

import argparse
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from generator import generate
from judge import Builder, Failure, compare, count_nests
from program import Program
from shrinker import shrink

T = TypeVar("T")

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
    parser.add_argument("-j", "--jobs", type=int, default=1)
    parser.add_argument("--failures", type=Path, default=ROOT / "build/random", help="where failing programs go")
    parser.add_argument("--no-shrink", action="store_true", help="keep failing programs whole")
    parser.add_argument("--sanitize", action="store_true", help="make the plain builds with ASan and UBSan")
    parser.add_argument("--arch", help="with --build-into, the GPUs to compile for")
    modes = parser.add_mutually_exclusive_group()
    modes.add_argument("--print", action="store_true", help="print the first seed's program")
    modes.add_argument("--build-into", type=Path, metavar="DIR", help="build with nvcc, to be judged elsewhere")
    modes.add_argument("--built", type=Path, metavar="DIR", help="judge what --build-into made")
    return parser.parse_args()


def write_source(program: Program, text: str, folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True)
    source = folder / f"program{program.suffix}"
    source.write_text(text)
    return source


class Campaign:
    """Each of its tasks takes one program, and counts its nests or raises a Failure."""

    def __init__(self, arguments: argparse.Namespace, scratch: Path) -> None:
        self.arguments = arguments
        self.scratch = scratch
        options = [f"--arch={arguments.arch}"] * bool(arguments.arch) if arguments.build_into else ["--emulate"]
        self.builder = Builder(arguments.looplift.resolve(), options, arguments.sanitize)

    def build(self, seed: int) -> Counter[str]:
        program = generate(seed)
        source = write_source(program, program.text(), self.scratch / str(seed))
        self.builder.build(source, program.arithmetic)
        self.builder.write_plan(source, program.arithmetic)
        shutil.copytree(source.parent, self.arguments.build_into / str(seed), dirs_exist_ok=True)
        return Counter()

    def judge_built(self, name: str) -> Counter[str]:
        folder = shutil.copytree(self.arguments.built / name, self.scratch / name)
        compare(folder)
        return count_nests(next(folder.glob("program.*")))

    def emulate(self, seed: int) -> Counter[str]:
        program = generate(seed)
        folder = self.scratch / str(seed)
        try:
            source = self.check(program, program.text(), folder)
            self.builder.write_plan(source, program.arithmetic)
            return count_nests(source)
        except Failure as failure:
            failure.add_note(f"the program is {self.keep(program, failure, folder)}, with --fp={program.arithmetic}")
            raise
        finally:
            shutil.rmtree(folder)

    def check(self, program: Program, text: str, folder: Path) -> Path:
        source = write_source(program, text, folder)
        self.builder.build(source, program.arithmetic)
        compare(folder)
        return source

    def keep(self, program: Program, failure: Failure, folder: Path) -> Path:
        def fails(text: str) -> bool:
            try:
                self.check(program, text, folder)
            except Failure as other:
                return other.kind == failure.kind
            return False

        whole = self.arguments.no_shrink or failure.kind == "invalid"
        self.arguments.failures.mkdir(parents=True, exist_ok=True)
        kept: Path = self.arguments.failures / f"seed{folder.name}{program.suffix}"
        kept.write_text(program.text() if whole else shrink(program, fails))
        return kept


def run_all(task: Callable[[T], Counter[str]], seeds: Iterable[T], jobs: int) -> Counter[str]:
    def attempt(seed: T) -> Counter[str]:
        try:
            return task(seed) + Counter(passed=1)
        except Failure as failure:
            print(f"FAIL seed {seed}: {failure}", *getattr(failure, "__notes__", []), sep="\n  ", flush=True)
            return Counter(failed=1)

    with ThreadPoolExecutor(jobs) as pool:
        return sum(pool.map(attempt, seeds), Counter())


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
    with tempfile.TemporaryDirectory() as scratch:
        campaign = Campaign(arguments, Path(scratch))
        if arguments.built:
            counts = run_all(
                campaign.judge_built, sorted(each.name for each in arguments.built.iterdir()), arguments.jobs
            )
        else:
            counts = run_all(campaign.build if arguments.build_into else campaign.emulate, seeds, arguments.jobs)
    if counts["nests"] and not report_shares(counts) and counts["nests"] >= ENOUGH_NESTS:
        print(f"FAIL shares: at least {LEAST_MOVED:.0%} and {LEAST_FUSED:.0%} are expected")
        counts["failed"] += 1
    print(f"random: {counts['passed']} passed, {counts['failed']} failed")
    return 1 if counts["failed"] or not counts["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
