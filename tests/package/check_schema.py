"""Checks a world's JSON Schema with a real validator: PROGRAM SCENARIO_FOLDER [INSTALLED_SCHEMA].

It must take every scenario in the folder, and refuse what the program refuses.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import jsonschema
import yaml

BAD_STEPS = [
    "crahs",
    "crash",
    {"crash": {}},
    {"crash": {"process": "api-server", "fro": "1s"}},
    {"wait": 5},
    {"wait": "soon"},
    {"wait": "1s", "settle": None},
    {"expect": {"table": "nothing", "count": 1}},
    {"expect": {"table": "objects", "where": {"colour": "red"}, "count": 1}},
    {"expect": {"table": "objects", "count": -1}},
    {"delete": {"kind": "ConfigMap", "name": "a", "propagation": "Sideways"}},
]


def scenario_with(step: object) -> dict[str, object]:
    return {"version": 1, "world": {"kubernetes": {}}, "steps": [step]}


def exit_status(program: str, scenario: object) -> int:
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(scenario, file)
        file.flush()
        return subprocess.run([program, "run", file.name], capture_output=True).returncode


def main(program: str, folder: str, installed: str | None = None) -> int:
    schema = json.loads(subprocess.run([program, "schema"], capture_output=True, check=True).stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    validator = jsonschema.Draft7Validator(schema)
    problems = []
    if installed and json.loads(Path(installed).read_text()) != schema:
        problems.append(f"{installed} is not what the program prints")

    files = sorted(Path(folder).rglob("*.yaml"))
    for file in files:
        for error in validator.iter_errors(yaml.safe_load(file.read_text())):
            problems.append(f"{file}: {error.message}")
    good = scenario_with({"apply-configmap": {"name": "a"}})
    if not files or not validator.is_valid(good) or exit_status(program, good) != 0:
        problems.append("there is no good scenario to compare the bad ones with")
    for bad in [*map(scenario_with, BAD_STEPS), {**good, "version": 2}, {**good, "catches": ["x"]}]:
        if validator.is_valid(bad) or exit_status(program, bad) != 2:
            problems.append(f"the schema and the program do not both refuse {bad}")

    print("\n".join(problems) or f"The schema takes {len(files)} scenarios, and refuses the bad ones.")
    return 1 if problems else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
