"""The patches in corpus/mutants/, and the scenarios that name them."""

import re
from pathlib import Path

import yaml

from mutation.scratch import ROOT, Failure, Scratch

FOLDER = ROOT / "corpus/mutants"
WORKING = FOLDER / "working"
HELD_OUT = FOLDER / "held-out"
START_OF_DIFF = re.compile(rb"^(diff --git |--- )", re.MULTILINE)


def patches_at(paths: list[Path], every_set: bool) -> list[Path]:
    """With no path, it takes the working and held-out sets only if `every_set` is true."""
    patches: list[Path] = []
    for path in paths or ([FOLDER, WORKING, HELD_OUT] if every_set else [FOLDER]):
        inside = sorted([*path.glob("*.patch"), *path.glob("*.diff")]) if path.is_dir() else [path]
        if not inside:
            raise Failure(f"{path}: there is no *.patch in this folder")
        patches += inside
    return patches


def scenarios_by_mutant() -> dict[str, list[Path]]:
    scenarios: dict[str, list[Path]] = {}
    for file in sorted((ROOT / "scenarios").rglob("*")):
        if file.suffix not in (".yaml", ".yml", ".json"):
            continue
        try:
            names = yaml.load(file.read_bytes(), yaml.BaseLoader).get("catches-mutants", [])
        except (yaml.YAMLError, AttributeError) as error:
            raise Failure(f"{file}: it is not a scenario: {error}") from error
        for name in names:
            if not (FOLDER / f"{name}.patch").exists():
                raise Failure(f"{file}: catches-mutants names '{name}', but there is no such patch")
            scenarios.setdefault(name, []).append(file)
    return scenarios


def refresh(scratch: Scratch, patch: Path) -> None:
    """Keeps the heading, and writes the change anew against the core as it is now."""
    scratch.apply(patch)
    text = patch.read_bytes()
    start = START_OF_DIFF.search(text)
    patch.write_bytes(text[: start.start() if start else 0] + scratch.diff())
