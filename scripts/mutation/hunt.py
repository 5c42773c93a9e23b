"""Runs one built mutant: a blind campaign, or the scenarios that claim to catch it."""

import dataclasses
import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mutation.scratch import Failure, complaint

EXIT_BAD_INPUT = 2
POLL_INTERVAL_S = 0.5


@dataclasses.dataclass
class Result:
    patch: str
    seed: int | None = None
    # None after an error.
    found: bool | None = None
    # Up to the finding, without shrinking; after a miss, of the whole campaign.
    runs: int | None = None
    cpu_s: float | None = None
    invariant: str | None = None
    steps: int | None = None
    inconclusive: int | None = None
    # Only with --scenarios.
    scenario: str | None = None
    error: str | None = None


def stalemate(program: Path, *arguments: str, is_spent: Callable[[], bool] = lambda: False) -> Any:
    with subprocess.Popen([program, *arguments, "--json"], stdout=subprocess.PIPE,
                          stderr=subprocess.PIPE, text=True, errors="replace") as process:
        while True:
            try:
                out, err = process.communicate(timeout=POLL_INTERVAL_S)
                break
            except subprocess.TimeoutExpired:
                if is_spent():
                    process.terminate()  # A campaign then ends in good order, with its report.
    if process.returncode == EXIT_BAD_INPUT or not out:
        raise complaint(f"stalemate {arguments[0]} exited with {process.returncode}:", err)
    return json.loads(out)


def cpu_spent(campaign_folder: Path) -> float:
    try:
        return float(json.loads((campaign_folder / "checkpoint.json").read_text())["search_cpu_s"])
    except FileNotFoundError:
        return 0


def outcome_of(program: Path, scenario: Path) -> str:
    return str(stalemate(program, "run", str(scenario))["results"][0]["outcome"])


@dataclasses.dataclass
class Hunter:
    """Gives every mutant the same campaign, which knows nothing of the patch."""

    clean: Path
    # In CPU seconds, so that a busy machine gives the same verdicts.
    limit_s: float
    engine: str
    out: Path | None

    def hunt(self, patch: Path, mutant: Path, seed: int) -> Result:
        with tempfile.TemporaryDirectory() as folder:
            campaign = stalemate(mutant, "fuzz", "--engine", self.engine, "--time", "24h",
                                 "--seed", str(seed), "--stop-on-finding", "--out", folder,
                                 is_spent=lambda: cpu_spent(Path(folder)) >= self.limit_s)
            result = Result(str(patch), seed, False, campaign["runs"], round(campaign["cpu_s"], 3),
                            inconclusive=campaign["inconclusive"])
            finding = next(iter(campaign["findings"]), None)
            if finding is None and campaign["search_cpu_s"] < self.limit_s:
                raise Failure("its campaign was stopped before it had had its time")
            if finding is None or finding["first_cpu_s"] > self.limit_s:
                return result
            if self.out is not None:
                shutil.copy(finding["scenario"], self.out / f"{patch.stem}-{seed}.yaml")
            # Without the patch, a fault of the finding may meet nothing, which is inconclusive.
            if outcome_of(self.clean, Path(finding["scenario"])) not in ("pass", "inconclusive"):
                raise Failure(f"its finding, of {finding['invariant']}, fails without the patch too")
        return dataclasses.replace(result, found=True, runs=finding["first_run"] + 1,
                                   cpu_s=round(finding["first_cpu_s"], 3),
                                   invariant=finding["invariant"], steps=finding["steps"])

    def replay(self, patch: Path, mutant: Path, scenario: Path) -> Result:
        """As with `catches`, an invariant must break. A failed expectation is not enough."""
        if outcome_of(self.clean, scenario) != "pass":
            raise Failure(f"{scenario.name} fails without the patch")
        violations = stalemate(mutant, "run", str(scenario))["results"][0]["violations"]
        return Result(str(patch), found=bool(violations), scenario=scenario.name,
                      invariant=violations[0]["invariant"] if violations else None)
