"""Runs one built mutant: a blind campaign, or the scenarios that claim to catch it."""

import dataclasses
import json
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from mutation.scratch import Failure, complaint

EXIT_BAD_INPUT = 2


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


def stalemate(program: Path, *arguments: str) -> Any:
    done = subprocess.run([program, *arguments, "--json"], capture_output=True, text=True,
                          errors="replace")
    if done.returncode == EXIT_BAD_INPUT or not done.stdout:
        raise complaint(f"stalemate {arguments[0]} exited with {done.returncode}:", done.stderr)
    return json.loads(done.stdout)


def outcome_of(program: Path, scenario: Path) -> str:
    return str(stalemate(program, "run", str(scenario))["results"][0]["outcome"])


@dataclasses.dataclass
class Hunter:
    """Gives every mutant the same campaign, which knows nothing of the patch."""

    clean: Path
    time: str
    engine: str
    out: Path | None

    def hunt(self, patch: Path, mutant: Path, seed: int) -> Result:
        with tempfile.TemporaryDirectory() as folder:
            campaign = stalemate(mutant, "fuzz", "--engine", self.engine, "--time", self.time,
                                 "--seed", str(seed), "--stop-on-finding", "--out", folder)
            result = Result(str(patch), seed, False, campaign["runs"], round(campaign["cpu_s"], 3),
                            inconclusive=campaign["inconclusive"])
            if not campaign["findings"]:
                return result
            finding = campaign["findings"][0]
            if self.out is not None:
                shutil.copy(finding["scenario"], self.out / f"{patch.stem}-{seed}.yaml")
            if outcome_of(self.clean, Path(finding["scenario"])) != "pass":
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
