"""Applies each patch to a scratch clone, builds it, and fuzzes it from an empty corpus.

Exit status: 0 if every patch was found, 1 after a miss, 2 if a patch could not be tried.
"""

import argparse
import concurrent.futures
import dataclasses
import functools
import json
import re
import sys
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

from mutation import corpus
from mutation.hunt import Hunter, Result
from mutation.scratch import CORES, Failure, Scratch, say

Trial = Callable[[Path], Result]


def seconds(text: str) -> float:
    units = {"h": 3600, "ms": 0.001, "m": 60, "s": 1}
    part = rf"(\d+(?:\.\d+)?)({'|'.join(units)})"
    total = sum(float(number) * units[unit] for number, unit in re.findall(part, text))
    if not re.fullmatch(f"(?:{part})+", text) or total == 0:
        raise argparse.ArgumentTypeError(f"'{text}' is not a time above zero, such as 60s or 1m30s")
    return total


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/mutants", description=__doc__)
    parser.add_argument("patches", nargs="*", type=Path, metavar="PATCH",
                        help="patches, or folders of them (default: corpus/mutants/, and for "
                             "--check and --refresh its working/ and held-out/ too)")
    parser.add_argument("--time", type=seconds, default="60s",
                        help="CPU time for each campaign (default: 60s)")
    parser.add_argument("--seed", type=int, default=1, help="the campaigns' seed (default: 1)")
    parser.add_argument("--seeds", type=int, default=1, help="try this many seeds, counting up")
    parser.add_argument("--engine", choices=["swarm", "libfuzzer"], default="swarm")
    parser.add_argument("--out", type=Path, metavar="DIR", help="keep the shrunk findings here")
    parser.add_argument("--json", action="store_true", help="print one JSON object, not a table")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--check", action="store_true", help="only check that the patches apply")
    mode.add_argument("--refresh", action="store_true", help="rewrite the patches against the core as it is")
    mode.add_argument("--scenarios", action="store_true",
                      help="check that each scenario breaks with its catches-mutants")
    options = parser.parse_args()
    if options.seed < 0 or options.seeds < 1:
        parser.error("--seed must be at least 0, and --seeds at least 1")
    return options


def attempt(patch: Path, work: Callable[[], Result]) -> Result:
    try:
        result = work()
    except Failure as failure:
        say(f"error: {patch}: {failure}")
        return Result(str(patch), error=str(failure))
    if result.found is not None:
        say(f"{patch.stem}: {result.invariant if result.found else 'missed'}")
    return result


def try_all(scratch: Scratch, folder: Path, trials: list[tuple[Path, list[Trial]]]) -> list[Result]:
    """Builds one mutant after another, while the other cores run those that are built."""
    cores = threading.Semaphore(CORES)

    def run(patch: Path, work: Callable[[], Result]) -> Result:
        try:
            return attempt(patch, work)
        finally:
            cores.release()

    def build(patch: Path, program: Path) -> Result:
        scratch.apply(patch)
        scratch.build(program, jobs=1)
        return Result(str(patch))

    results: list[Result | concurrent.futures.Future[Result]] = []
    with concurrent.futures.ThreadPoolExecutor(CORES) as pool:
        for number, (patch, patch_trials) in enumerate(trials):
            program = folder / f"mutant-{number}"
            with cores:
                built = attempt(patch, functools.partial(build, patch, program))
            if built.error is not None:
                results.append(built)
                continue
            for trial in patch_trials:
                cores.acquire()
                results.append(pool.submit(run, patch, functools.partial(trial, program)))
    return [each if isinstance(each, Result) else each.result() for each in results]


def measure(scratch: Scratch, patches: list[Path], options: argparse.Namespace) -> list[Result]:
    if options.out is not None:
        options.out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=scratch.folder / ".git") as name:
        folder = Path(name)
        try:
            clean = scratch.build(folder / "clean")
        except Failure as failure:
            raise Failure(f"with no patch, {failure}") from failure
        hunter = Hunter(clean, options.time, options.engine, options.out)

        def trials_of(patch: Path) -> list[Trial]:
            if options.scenarios:
                return [functools.partial(hunter.replay, patch, scenario=file)
                        for file in scenarios.get(patch.stem, [])]
            seeds = range(options.seed, options.seed + options.seeds)
            return [functools.partial(hunter.hunt, patch, seed=seed) for seed in seeds]

        scenarios = corpus.scenarios_by_mutant() if options.scenarios else {}
        trials = [(patch, trials_of(patch)) for patch in patches]
        if not any(each for _, each in trials):
            raise Failure("no scenario names any of these patches under catches-mutants")
        return try_all(scratch, folder, [trial for trial in trials if trial[1]])


def maintain(scratch: Scratch, patches: list[Path], refresh: bool) -> list[Result]:
    def work(patch: Path) -> Result:
        if refresh:
            corpus.refresh(scratch, patch)
        else:
            scratch.apply(patch)
        return Result(str(patch))

    corpus.scenarios_by_mutant()  # It refuses a name that has no patch.
    return [attempt(patch, functools.partial(work, patch)) for patch in patches]


def print_table(results: list[Result], options: argparse.Namespace) -> None:
    errors = sum(result.error is not None for result in results)
    if options.check or options.refresh:
        print(f"{len(results) - errors} of {len(results)} patches apply")
        return
    columns = ["scenario", "invariant"] if options.scenarios else ["seed", "runs", "cpu_s", "invariant", "steps"]
    rows = [["patch", "found", *columns]]
    for result in results:
        found = {True: "yes", False: "no", None: "error"}[result.found]
        cells = [getattr(result, column) for column in columns]
        rows.append([Path(result.patch).stem, found, *("-" if cell is None else str(cell) for cell in cells)])
    widths = [max(len(row[column]) for row in rows) for column in range(len(rows[0]))]
    for row in rows:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())
    found_count = sum(bool(result.found) for result in results)
    print(f"{found_count} of {len(results) - errors} found" + (f"; {errors} could not be tried" if errors else ""))


def main() -> int:
    options = parse_options()
    try:
        patches = corpus.patches_at(options.patches, every_set=options.check or options.refresh)
        scratch = Scratch()
        try:
            if options.check or options.refresh:
                results = maintain(scratch, patches, options.refresh)
            else:
                results = measure(scratch, patches, options)
        finally:
            scratch.reset()
    except (Failure, OSError) as failure:
        say(f"error: {failure}")
        return 2

    if options.json:
        print(json.dumps({"version": 1, "mutants": [dataclasses.asdict(each) for each in results]}, indent=2))
    else:
        print_table(results, options)
    if any(result.error is not None for result in results):
        return 2
    return 1 if any(result.found is False for result in results) else 0


if __name__ == "__main__":
    sys.exit(main())
