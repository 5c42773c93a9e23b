"""Draws one-line changes to the source files of core/src/, and writes each as a patch.

Every possible change is equally likely. The same seed and the same core give the same patches. One
that does not compile is passed over, and the next is taken.
"""

import argparse
import hashlib
import json
import shlex
import subprocess
import sys
from pathlib import Path

from mutation.operators import Change, changes_to
from mutation.scratch import Failure, Scratch, say


def candidates(scratch: Scratch, seed: int) -> list[tuple[Path, Change]]:
    def rank(candidate: tuple[Path, Change]) -> bytes:
        file, change = candidate
        return hashlib.sha256(f"{seed} {file.relative_to(scratch.folder)} {change.line} {change.text}".encode()).digest()

    files = (scratch.folder / "core/src").rglob("*.cpp")
    return sorted(((file, change) for file in files for change in changes_to(file.read_text().splitlines())), key=rank)


def syntax_checks(scratch: Scratch) -> dict[Path, list[str]]:
    checks = {}
    for entry in json.loads((scratch.build_folder / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        checks[Path(entry["file"])] = [*words[: words.index("-o")], "-fsyntax-only", entry["file"]]
    return checks


def draw(seed: int, count: int, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    if any(out.iterdir()):
        raise Failure(f"{out}: this folder is not empty")
    scratch = Scratch()
    # The checks use its precompiled header.
    scratch.build(scratch.build_folder / "clean")
    checks = syntax_checks(scratch)
    possible = candidates(scratch, seed)
    drawn = 0
    for file, change in possible:
        lines = file.read_text().splitlines()
        lines[change.line] = change.text
        file.write_text("\n".join(lines) + "\n")
        if subprocess.run(checks[file], capture_output=True).returncode == 0:
            drawn += 1
            name = f"{drawn:02}-{file.stem}-{change.line + 1}-{change.operator}.patch".replace("_", "-")
            (out / name).write_bytes(f"Source: scripts/draw-mutants --seed {seed}\n\n".encode() + scratch.diff())
        scratch.reset()
        if drawn == count:
            say(f"Drew {count} of {len(possible)} possible changes into {out}")
            return
    raise Failure(f"only {drawn} changes compile")


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/draw-mutants", description=__doc__)
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--count", type=int, default=40, help="how many (default: 40)")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    options = parser.parse_args()
    if options.count < 1:
        parser.error("--count must be at least 1")
    try:
        draw(options.seed, options.count, options.out)
    except (Failure, OSError) as failure:
        say(f"error: {failure}")
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
