#!/usr/bin/env python3
"""Derives core/data/kubernetes.tsv from a real kube-apiserver. Run it through scripts/derive-schemas.

The server's discovery gives the resources, and its /openapi/v3 gives the types. The protobuf
descriptors in its binary give the field numbers, and say which fields are pointers in Go. Only such
facts are kept: descriptions are left out.
"""
import argparse
import json
import re
import ssl
import sys
import urllib.request
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Get = Callable[[str], Json]

REFERENCE_PREFIX = "#/components/schemas/io.k8s."
STABLE_DOCUMENT = re.compile(r"api/v1|apis/[^/]+/v\d+")
GOGO_NULLABLE = 65001


@dataclass(frozen=True)
class ProtoField:
    name: str
    number: int
    message: str
    is_pointer: bool


def read_varint(data: bytes, at: int) -> tuple[int, int]:
    value = shift = 0
    while True:
        value |= (data[at] & 0x7F) << shift
        at, shift = at + 1, shift + 7
        if data[at - 1] < 0x80:
            return value, at


def read_message(data: bytes) -> dict[int, list[Any]]:
    """A descriptor has only varints and delimited fields."""
    fields: dict[int, list[Any]] = {}
    at = 0
    while at < len(data):
        tag, at = read_varint(data, at)
        value, at = read_varint(data, at)
        delimited = tag & 7 == 2
        fields.setdefault(tag >> 3, []).append(data[at:at + value] if delimited else value)
        at += value if delimited else 0
    return fields


def embedded_descriptors(binary: bytes) -> Iterator[bytes]:
    for header in re.finditer(b"\x1f\x8b\x08\x00\x00\x00\x00\x00", binary):
        try:
            data = zlib.decompressobj(31).decompress(binary[header.start():header.start() + 2**20])
        except zlib.error:
            continue
        if re.match(rb"\n.k8s\.io/[^\n]*generated\.proto", data, re.DOTALL):
            yield data


def proto_name(dotted: str) -> str:
    """The name that OpenAPI gives the same type, without io.k8s."""
    return dotted.lstrip(".").removeprefix("k8s.io.").replace("_", "-")


def read_messages(binary: bytes) -> dict[str, list[ProtoField]]:
    messages: dict[str, list[ProtoField]] = {}
    for descriptor in map(read_message, embedded_descriptors(binary)):
        for message in map(read_message, descriptor.get(4, [])):
            name = proto_name(f"{descriptor[2][0].decode()}.{message[1][0].decode()}")
            messages[name] = [
                ProtoField(field[1][0].decode(), field[3][0], proto_name(field.get(6, [b""])[0].decode()),
                           field[4] != [3] and read_message(field.get(8, [b""])[0]).get(GOGO_NULLABLE) != [0])
                for field in map(read_message, message.get(2, []))]
    return messages


def spelling(name: str) -> str:
    """The same for x-kubernetes-list-type and xKubernetesListType or xListType, and for $ref and ref."""
    return re.sub(r"[^a-z0-9]", "", name.lower()).replace("xkubernetes", "x")


def add_numbers(properties: Json, message: str, messages: dict[str, list[ProtoField]], outer: list[int]) -> None:
    by_spelling = {spelling(name): schema for name, schema in properties.items()}
    for field in messages[message]:
        schema = by_spelling.get(spelling(field.name))
        if schema is not None:
            schema["x-numbers"] = outer + [field.number]
            if field.is_pointer:
                schema["x-pointer"] = True
        elif field.message in messages:  # JSON inlines it.
            add_numbers(properties, field.message, messages, outer + [field.number])
        else:
            sys.exit(f"error: {message}.{field.name} has no JSON name")


def facts_of(schema: Json) -> Json:
    facts = {key: value for key, value in schema.items() if key not in ("description", "x-kubernetes-unions")}
    for only in facts.pop("allOf", []):
        facts.update(only)
    if "$ref" in facts:
        facts["$ref"] = facts["$ref"].removeprefix(REFERENCE_PREFIX)
    if "properties" in facts:
        facts["properties"] = {name: facts_of(member) for name, member in facts["properties"].items()}
    for key in ("items", "additionalProperties"):
        if key in facts:
            facts[key] = facts_of(facts[key])
    return facts


def derive_types(get: Get, messages: dict[str, list[ProtoField]]) -> dict[str, Json]:
    types: dict[str, Json] = {}
    for path in filter(STABLE_DOCUMENT.fullmatch, get("/openapi/v3")["paths"]):
        for name, schema in get(f"/openapi/v3/{path}")["components"]["schemas"].items():
            types[name.removeprefix("io.k8s.")] = facts_of(schema)
    for name, schema in types.items():
        if "properties" not in schema:
            continue
        add_numbers(schema["properties"], name, messages, [])
        lacking = {key for key, member in schema["properties"].items() if "x-numbers" not in member}
        if lacking - {"apiVersion", "kind"}:
            sys.exit(f"error: {name} has no field numbers for {sorted(lacking)}")
    return types


def derive_resources(get: Get) -> Iterator[tuple[str, Json]]:
    """Those that can be stored, with each group's preferred version first."""
    versions = [version["groupVersion"] for group in get("/apis")["groups"] for version in group["versions"]]
    for version in ["v1"] + versions:
        listed = get("/api/v1" if version == "v1" else f"/apis/{version}")["resources"]
        for resource in listed:
            if "watch" not in resource["verbs"]:
                continue
            facts = {key: resource[key] for key in ("name", "namespaced", "shortNames", "categories") if key in resource}
            facts["subresources"] = [other["name"].split("/")[1] for other in listed
                                     if other["name"].startswith(resource["name"] + "/")]
            yield f"{version} {resource['kind']}", facts


def derive(get: Get, binary: bytes) -> Iterator[str]:
    def row(sort: str, key: str, value: Any) -> str:
        return f"{sort}\t{key}\t{json.dumps(value, separators=(',', ':'), sort_keys=True)}"

    yield (f"# Derived from Kubernetes {get('/version')['gitVersion']} by scripts/derive-schemas. "
           "Copyright The Kubernetes Authors, Apache-2.0: see NOTICE.")
    for key, resource in derive_resources(get):
        yield row("resource", key, resource)
    types = sorted(derive_types(get, read_messages(binary)).items())
    for name, schema in types:
        # Options and statuses belong to every group. They are listed once, under v1.
        names = schema.pop("x-kubernetes-group-version-kind", [])
        for kind in names[:1]:
            yield row("kind", f"{kind['group']}/{kind['version']} {kind['kind']}".lstrip("/"), name)
    for name, schema in types:
        yield row("type", name, schema)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="kube-apiserver")
    parser.add_argument("url", help="where it listens")
    parser.add_argument("certificate", help="the file with its certificate")
    parser.add_argument("token")
    parser.add_argument("output", type=Path)
    arguments = parser.parse_args()
    context = ssl.create_default_context(cafile=arguments.certificate)

    def get(path: str) -> Json:
        headers = {"Authorization": f"Bearer {arguments.token}", "Accept": "application/json"}
        with urllib.request.urlopen(urllib.request.Request(arguments.url + path, headers=headers),
                                    context=context) as response:
            document: Json = json.load(response)
            return document

    arguments.output.write_text("".join(row + "\n" for row in derive(get, arguments.binary.read_bytes())))


if __name__ == "__main__":
    main()
