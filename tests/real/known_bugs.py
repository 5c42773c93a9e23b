"""Searches real controller managers for their known bugs, and prints a table.

    known_bugs.py STALEMATE VERSION=CONTROLLER_MANAGER... [--seed N] [--only NAME]... [--keep FOLDER]

A search gets the samples, the command and --replace, and nothing else. A bug's symptom only tells
this script when to stop it. Run this in a network namespace that has only loopback.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MOST_CPU_S = 600
MOST_STEPS = 8
FEWEST_FOUND = 5


def program_words(bug, version, binaries):
    replace = ["--replace", ",".join(bug["replace"])] if bug["replace"] else []
    # Those up to 1.21 would listen on a fixed port.
    old = ["--port=0"] if int(version.split(".")[1]) <= 21 else []
    return [*replace, "--", binaries[version], "--master={kubernetes}", "--leader-elect=false",
            "--secure-port=0", *old, "--controllers=" + bug["controllers"]]


def finding_in(out, symptom):
    files = [file for file in out.glob("findings/*.yaml") if symptom in file.read_text()]
    return files[0] if files else None


def search(stalemate, bug, program, seed, folder):
    """Returns the finding's entry in the summary, or None, and the CPU time with shrinking."""
    samples = folder / "samples.json"
    samples.write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": bug["samples"]}))
    users = ["--samples", str(samples)] if bug["samples"] else ["--only", "objects"]
    out = folder / "campaign"
    with open(folder / "log", "w") as log:
        campaign = subprocess.Popen([stalemate, "fuzz", *users, "--seed", str(seed), "--time", "1h", "--out", str(out), *program],
                                    stdout=log, stderr=log)
    ticks = os.sysconf("SC_CLK_TCK")

    def cpu_s_so_far(pid):
        try:
            own = sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15])) / ticks
            return own + sum(map(cpu_s_so_far, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))
        except OSError:
            return 0

    cpu_s = 0
    while campaign.poll() is None and cpu_s < MOST_CPU_S and not finding_in(out, bug["symptom"]):
        time.sleep(0.5)
        cpu_s = max(cpu_s, cpu_s_so_far(campaign.pid))
    campaign.terminate()
    campaign.wait()
    if not (out / "summary.json").exists():
        sys.exit((folder / "log").read_text())
    findings = json.loads((out / "summary.json").read_text())["findings"]
    return next((one for one in findings if bug["symptom"] in one["message"]), None), cpu_s


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("stalemate")
    parser.add_argument("binaries", nargs="+")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", action="append")
    parser.add_argument("--keep", type=Path)
    given = parser.parse_args()
    binaries = dict(word.split("=", 1) for word in given.binaries)
    bugs = json.loads(Path(__file__).with_name("known-bugs.json").read_text())
    bugs = [bug for bug in bugs if not given.only or bug["name"] in given.only]

    print("| Bug | Upstream | Release | Check | Run | CPU seconds | Steps | On the fixed release |\n|" + " --- |" * 8, flush=True)
    missed = 0
    with tempfile.TemporaryDirectory() as scratch:
        for bug in bugs:
            folder = (given.keep or Path(scratch)) / bug["name"]
            folder.mkdir(parents=True)
            finding, cpu_s = search(given.stalemate, bug, program_words(bug, bug["broken"], binaries), given.seed, folder)
            cells = ["Not found", "", f"{cpu_s:.0f}", "", ""]
            status = 0
            if finding:
                verdict = "There is none"
                if bug["fixed"]:
                    replay = [given.stalemate, "run", str(finding_in(folder / "campaign", bug["symptom"]))]
                    status = subprocess.run(replay + program_words(bug, bug["fixed"], binaries), capture_output=True).returncode
                    verdict = bug["fixed"] + {0: " passes", 3: " has no violation"}.get(status, " FAILS")
                cells = [f"`{finding['invariant']}`", str(finding["first_run"]), f"{cpu_s:.0f}", str(finding["steps"]), verdict]
            missed += not finding or finding["steps"] > MOST_STEPS or status not in (0, 3)
            print("| " + " | ".join([f"`{bug['name']}`", bug["source"], bug["broken"], *cells]) + " |", flush=True)
    return 1 if missed > (0 if given.only else len(bugs) - FEWEST_FOUND) else 0


if __name__ == "__main__":
    sys.exit(main())
