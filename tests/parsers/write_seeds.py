"""Writes the first inputs for each parser into FOLDER/PARSER/, from the project's own samples."""

import base64
import json
import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def files(*patterns):
    return [file.read_bytes() for pattern in patterns for file in sorted(ROOT.glob(pattern))]


def request_lines(case):
    for step in case["steps"]:
        body = json.dumps(step["body"]) if "body" in step else step.get("body_text", "")
        media_type = step.get("headers", {}).get("Accept" if step["method"] == "GET" else "Content-Type", "application/json")
        yield re.sub(r"\$\{\w+\}", "7", f"{step['method']} {step['path']} {media_type} {body}")


def schema_inputs(case):
    """Each body of a case, after the schema that the case has defined."""
    schema = {"type": "object"}
    for body in (step["body"] for step in case["steps"] if isinstance(step.get("body"), dict)):
        if body.get("kind") == "CustomResourceDefinition":
            for version in body.get("spec", {}).get("versions", []):
                schema = version.get("schema", {}).get("openAPIV3Schema", schema)
        yield f"{json.dumps(schema)}\n{json.dumps(body)}".encode()


def patch_inputs(case):
    """Each body of a case, after the last manifest before it."""
    manifest = None
    for step in case["steps"]:
        body = json.dumps(step["body"]) if "body" in step else step.get("body_text")
        if manifest and body:
            yield f"{manifest}\n{body}".encode()
        if isinstance(step.get("body"), dict) and "kind" in step["body"]:
            manifest = body


def seeds():
    scenarios = files("scenarios/**/*.yaml", "corpus/seeds/*.yaml")
    cases = [json.loads(line) for text in files("tests/conformance/*.jsonl") for line in text.splitlines()]
    return {
        "scenario": [*scenarios, scenarios[0].decode().encode("utf-16"),
                     b'{"version": 1, "about": "\\ud83d\\ude00", "steps": [{"wait": "1.5s"}]}',
                     b"---\r\nversion: 1\r\nx-a: &a {for: 1s}\r\nsteps:\r\n- wait: {<<: *a}\r\n"],
        "manifest": [*files("tests/real/project/config/*/*.yaml", "tests/real/project/chart/crds/*.yaml"),
                     b"#items[a=b].c.0\r\n---\r\n---\r\nkind: PodList\r\napiVersion: v1\r\n"
                     b"items: [&a {metadata: {name: a}, items: [{a: b, c: [1.5]}]}, {<<: *a, x: !!int '1'}]",
                     b'{"apiVersion": "v1", "kind": "A", "metadata": {"name": "\\ud83d\\ude00"}}\n' * 2,
                     b"resources: [kustomization.yaml, .]\npatches: [{path: a=b}]\nbases:\n"],
        "snapshot": files("tests/formats/*.snapshot", "tests/formats/*.snap"),
        "campaign": files("tests/formats/**/*.json", "tests/formats/*.sqlite"),
        "http": [*("\n".join(request_lines(case)).encode() for case in cases),
                 b"PUT /a?b=%20 HTTP/1.1\r\nHost: a\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n{}"
                 b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\n{}\r\n0\r\n\r\n"],
        "protobuf": [base64.b64decode(step["body_base64"])
                     for case in cases for step in case["steps"] if "body_base64" in step],
        "schema": sorted({data for case in cases for data in schema_inputs(case)}),
        "patch": [*sorted({data for case in cases for data in patch_inputs(case)}),
                  b'{"a": [{"b": 1}, {"b": "c"}]}\n.a[?(@.b=="c")].*', b'{"a": [{"b": 1}]}\n.a[-1:][\'b\']'],
        "selector": [b"app in (web, db),!a.io/b,c!=d,e notin (f)\nmetadata.name==web-0"],
    }


for parser, inputs in seeds().items():
    folder = Path(sys.argv[1]) / parser
    folder.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(inputs):
        (folder / f"seed-{number}").write_bytes(data)
