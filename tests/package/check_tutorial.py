"""Keeps a tutorial true: TUTORIAL EXAMPLE_FOLDER [BUILD_FOLDER].

Each block of code or YAML must stand in a file of the example. Each `$` command of a console
block is run in a copy of the example, and must print the lines under it, in order. In both, `...`
stands for anything.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def is_excerpt(shown: str, whole: str) -> bool:
    rest = " ".join(whole.split())
    for piece in shown.split("..."):
        _, found, rest = rest.partition(" ".join(piece.split())) if piece.strip() else ("", "-", rest)
        if not found:
            return False
    return True


def check_session(session: str, folder: Path) -> list[str]:
    problems = []
    for exchange in re.split(r"^\$ ", session, flags=re.MULTILINE)[1:]:
        command, _, shown = exchange.partition("\n")
        done = subprocess.run(command, shell=True, cwd=folder, text=True, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT)
        if done.returncode not in (0, 1) or not is_excerpt(shown, done.stdout):
            problems.append(f"`{command}` exits with {done.returncode}, and prints:\n{done.stdout}")
    return problems


def main(tutorial: Path, example: Path, build: Path | None = None) -> int:
    sources = [file.read_text() for file in example.rglob("*") if file.is_file()]
    blocks = BLOCK.findall(tutorial.read_text())
    problems = [] if blocks else ["the tutorial has no blocks"]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(shutil.copytree(example, Path(scratch, "example")))
        if build:
            (folder / "build").symlink_to(build.resolve())
        for language, text in blocks:
            if language == "console":
                problems += check_session(text, folder)
            elif not any(is_excerpt(text, source) for source in sources):
                problems.append(f"no file of the example holds:\n{text}")
    print("\n".join(problems) or f"All {len(blocks)} blocks of the tutorial are true.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
