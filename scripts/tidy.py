"""Runs clang-tidy on many files at the price of few. Call it through scripts/lint.

Nearly all of clang-tidy's time goes on the library headers, again for each file. So files with the
same compiler flags are included into one and checked together. Two of them may use one file-local
name; the file that then fails to compile is checked again in another batch.
"""

import argparse
import concurrent.futures
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BATCH_SIZE = 64
DIAGNOSTIC_START = re.compile(r"^(?=(?:\S.*:\d+:\d+: )?(?:error|warning): )", re.MULTILINE)

Flags = tuple[str, ...]
Batch = list[Path]


def flags_by_file(build: Path) -> dict[Path, Flags]:
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags[Path(entry["file"]).resolve()] = tuple(words[1 : words.index("-o")])
    return flags


def split(files: Batch, parts: int) -> list[Batch]:
    return [files[start::parts] for start in range(parts)]


def tidy(files: Batch, flags: Flags, analyze: bool) -> tuple[list[str], list[Batch]]:
    """Returns the diagnostics, and the batches that are still to be checked."""
    command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
    if not analyze or files[0].is_relative_to(ROOT / "tests"):
        command.append("--checks=-clang-analyzer-*")
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as batch:
        for file in files:
            batch.write(f'#include "{file}"  // NOLINT(bugprone-suspicious-include)\n')
        batch.flush()
        # Compiler warnings are the build's business; in a batch they would be false.
        command += [batch.name if len(files) > 1 else str(files[0]), "--", *flags]
        run = subprocess.run([*command, "-w", "-ferror-limit=0"], capture_output=True, text=True)

    diagnostics = [text for text in DIAGNOSTIC_START.split(run.stdout) if text.strip()]
    if run.returncode != 0 and not diagnostics:
        return [f"clang-tidy failed on {', '.join(map(str, files))}:\n{run.stderr}"], []
    errors = [text for text in diagnostics if "[clang-diagnostic-error]" in text]
    if not errors or len(files) == 1:
        return diagnostics, []

    def source_of(text: str) -> Path | None:
        named = [file for file in files if f"{file}:" in text]
        return min(named, key=lambda file: text.index(f"{file}:"), default=None)

    clashing = set(map(source_of, errors))
    if None in clashing or len(clashing) == len(files):
        return [], split(files, 2)
    return [text for text in diagnostics if source_of(text) not in clashing], [sorted(filter(None, clashing))]


def tidy_until_done(files: Batch, flags: Flags, analyze: bool) -> list[str]:
    diagnostics, remaining = tidy(files, flags, analyze)
    for batch in remaining:
        diagnostics += tidy_until_done(batch, flags, analyze)
    return diagnostics


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--analyze", action="store_true")
    parser.add_argument("files", type=Path, nargs="+")
    arguments = parser.parse_args()

    flags = flags_by_file(arguments.build)
    groups: dict[Flags, Batch] = {}
    for file in sorted(file.resolve() for file in arguments.files):
        if file not in flags:
            sys.exit(f"error: {file} is in no CMake target, so it is neither built nor checked")
        groups.setdefault(flags[file], []).append(file)

    # The analyzer looks only at the file that it is given, so it cannot work in batches.
    size = 1 if arguments.analyze else BATCH_SIZE
    batches = [b for files in groups.values() for b in split(files, -(-len(files) // size))]
    batches.sort(key=len, reverse=True)
    jobs = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", len(os.sched_getaffinity(0))))
    with concurrent.futures.ThreadPoolExecutor(jobs) as pool:
        results = pool.map(lambda b: tidy_until_done(b, flags[b[0]], arguments.analyze), batches)
        diagnostics = sorted({text for result in results for text in result})

    print("".join(diagnostics), end="")
    print(f"clang-tidy: {len(arguments.files)} source files, {len(diagnostics)} findings")
    return 1 if diagnostics else 0


if __name__ == "__main__":
    sys.exit(main())
