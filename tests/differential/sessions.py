"""Draws a session: a few dozen requests about two objects of one kind, in the form of a conformance case.

A request may name `${version}` and `${uid}` of its object, `${old_version}`, and `${continue}`. Each
server's own values are filled in. A body of "${object}" is the object as that server last showed it.
"""

import random
from urllib.parse import urlencode

from draw import Maybe, OneOf, draw, rarely
from kinds import KINDS, METADATA, Kind

META = "application/json;g=meta.k8s.io;v=v1;as="
LABEL_SELECTORS = OneOf("a=1", "a!=1", "a", "!b", "a in (1,2),b", "a notin (2)", "a>1", bad=["a=(", "a>x"])
WRITE_OPTIONS = {"fieldManager": Maybe(OneOf("one", "two"), 0.6), "dryRun": rarely(OneOf("All", bad=["Some"])),
                 "fieldValidation": Maybe(OneOf("Strict", "Ignore", "Warn", bad=["Loud"]), 0.2)}
DELETE_OPTIONS = {
    "propagationPolicy": Maybe(OneOf("Background", "Orphan", "Foreground", bad=["Sideways"]), 0.15),
    "dryRun": rarely(["All"]), "gracePeriodSeconds": rarely(OneOf(0, 5)),
    "preconditions": Maybe({"uid": Maybe(OneOf("${uid}", "other", "")),
                            "resourceVersion": Maybe(OneOf("${version}", "${old_version}", ""))}, 0.3)}


def without_some(value, rng):
    """A patch from a manifest: members are left out, or become null."""
    if not isinstance(value, dict):
        return value
    return {key: None if rng.random() < 0.1 else without_some(item, rng)
            for key, item in value.items() if rng.random() < 0.75}


class Session:
    def __init__(self, seed: int, kinds: list[Kind] = KINDS):
        self.rng = random.Random(seed)
        self.kind = kinds[seed % len(kinds)]
        self.name = f"session-{seed}"
        root = "/api" if self.kind.api_version == "v1" else "/apis"
        scope = f"/namespaces/{self.name}" if self.kind.namespaced else ""
        self.collection = f"{root}/{self.kind.api_version}{scope}/{self.kind.plural}"
        self.subject = ""

    def steps(self, count: int):
        verbs = {self.create: 3, self.replace: 2, self.put_back: 1, self.patch: 4, self.json_patch: 1, self.apply: 6,
                 self.delete: 1.5, self.get: 1}
        if self.kind.namespaced:
            verbs |= {self.list: 2, self.delete_collection: 0.2}
        if self.kind.status:
            verbs[self.write_status] = 3
        if self.kind.scales:
            verbs[self.scale] = 1.5
        for _ in range(count):
            self.subject = self.rng.choice("aab") + ("" if self.kind.namespaced else "-" + self.name)
            yield self.rng.choices(list(verbs), list(verbs.values()))[0]()

    def draw(self, template):
        return draw(template, self.rng)

    def step(self, method, suffix, query, body=None, **headers):
        query = self.draw(query)
        # Some dry runs of a Service's update panic the real server, which then keeps its allocator's lock.
        if self.kind.name == "Service" and method in ("PUT", "PATCH"):
            query.pop("dryRun", None)
        path = self.collection + suffix + "?" + urlencode(query, safe="${}")
        step = {"method": method, "path": path.rstrip("?"), "subject": self.subject,
                "headers": {name.replace("_", "-").title(): value for name, value in headers.items()}}
        return step if body is None else {**step, "body": body}

    def manifest(self, **metadata):
        body = self.draw({"apiVersion": self.kind.api_version, "kind": self.kind.name, **self.kind.content,
                          "metadata": {"name": self.subject, **METADATA, **metadata}})
        if self.kind.name == "Widget":  # The real server stores these when they are empty, and drops them in the next write.
            body["metadata"] = {key: value for key, value in body["metadata"].items() if value not in ({}, [])}
        return body

    def create(self):
        body = self.manifest()
        if self.rng.random() < 0.05:
            body["metadata"]["name"] = self.rng.choice(["No_" + self.subject, "", "1." + self.subject, "1" + self.subject])
        # For a Service with no name, the real server tries every address in its range, and times out.
        if self.kind.name == "Service" and not body["metadata"]["name"]:
            body["metadata"]["name"] = self.subject
        return self.step("POST", "", WRITE_OPTIONS, body)

    def replace(self):
        body = self.manifest(resourceVersion=Maybe(OneOf("${version}", "${version}", "${old_version}"), 0.7),
                             uid=rarely(OneOf("${uid}", "other")))
        return self.step("PUT", f"/{self.subject}", WRITE_OPTIONS, body)

    def put_back(self):
        step = self.step("PUT", f"/{self.subject}", WRITE_OPTIONS, "${object}")
        return {**step, "type": {"apiVersion": self.kind.api_version, "kind": self.kind.name}}

    def patch(self, suffix="", body=None):
        body = body or without_some(self.manifest(resourceVersion=rarely("${old_version}")), self.rng)
        for name in ("apiVersion", "kind"):
            body.pop(name, None)
        if body.get("metadata", {}) is None:
            del body["metadata"]
        body.get("metadata", {}).pop("name", None)
        sort = self.rng.choice(["merge", "strategic-merge"])
        return self.step("PATCH", f"/{self.subject}{suffix}", WRITE_OPTIONS, body, content_type=f"application/{sort}-patch+json")

    def json_patch(self):
        operations = self.draw([
            Maybe({"op": "test", "path": "/metadata/resourceVersion", "value": OneOf("${version}", "${old_version}")}),
            OneOf({"op": "add", "path": "/metadata/labels/c", "value": "1"}, {"op": "remove", "path": "/metadata/finalizers"},
                  {"op": "replace", "path": "/metadata/labels", "value": {"a": "2"}}, {"op": "remove", "path": "/metadata/labels/a"},
                  {"op": "copy", "from": "/metadata/labels", "path": "/metadata/annotations"},
                  {"op": "replace", "path": "/metadata/managedFields", "value": OneOf([{}], [])})])
        return self.step("PATCH", f"/{self.subject}", WRITE_OPTIONS, operations, content_type="application/json-patch+json")

    def apply(self, suffix="", body=None):
        options = {**WRITE_OPTIONS, "fieldManager": OneOf("one", "two", "three", bad=[""]), "force": Maybe(OneOf("true", "True", "false"))}
        body = body or self.manifest(resourceVersion=Maybe("${old_version}", 0.03))
        return self.step("PATCH", f"/{self.subject}{suffix}", options, body, content_type="application/apply-patch+yaml")

    def write_subresource(self, suffix, body):
        choice = self.rng.randrange(3)
        if choice == 0:
            body["metadata"]["resourceVersion"] = "${version}"
            return self.step("PUT", f"/{self.subject}{suffix}", WRITE_OPTIONS, body)
        return (self.patch if choice == 1 else self.apply)(suffix, body)

    def write_status(self):
        return self.write_subresource("/status", self.draw({
            "apiVersion": self.kind.api_version, "kind": self.kind.name, "status": self.kind.status,
            "metadata": {"name": self.subject, "labels": rarely({"s": "1"}), "annotations": rarely({"s": "1"})}}))

    def scale(self):
        return self.write_subresource("/scale", self.draw({
            "apiVersion": "autoscaling/v1", "kind": "Scale", "metadata": {"name": self.subject},
            "spec": {"replicas": OneOf(0, 1, 4, bad=[-1])}}))

    def delete(self):
        if self.rng.random() < 0.3:
            return self.step("DELETE", f"/{self.subject}", {"orphanDependents": rarely(OneOf("True", "false")), "dryRun": rarely("All")})
        return self.step("DELETE", f"/{self.subject}", {}, self.draw(DELETE_OPTIONS))

    def delete_collection(self):
        return self.step("DELETE", "", {"labelSelector": Maybe(LABEL_SELECTORS), "dryRun": rarely("All")})

    def get(self):
        return self.step("GET", f"/{self.subject}", {}, accept=self.draw(OneOf("*/*", META + "Table", META + "PartialObjectMetadata")))

    def list(self):
        fields = OneOf("metadata.name=a", "metadata.name!=a", *self.kind.field_selectors, bad=["spec.other=1", "metadata.name"])
        query = OneOf({"labelSelector": Maybe(LABEL_SELECTORS), "fieldSelector": Maybe(fields), "limit": Maybe(OneOf(1, 2, bad=["x"]))},
                      {"limit": 1}, {"limit": 1, "continue": "${continue}"},
                      {"resourceVersion": "${old_version}", "resourceVersionMatch": OneOf("Exact", bad=["Near"])})
        return self.step("GET", "", query, accept=self.draw(OneOf("application/json", "*/*", META + "Table", META + "PartialObjectMetadataList")))

    def watch(self):
        """Every change since the session began."""
        query = {"watch": "true", "timeoutSeconds": 1, "resourceVersion": "${first_version}", "labelSelector": Maybe(OneOf("a", "a!=1"))}
        return {**self.step("GET", "", query), "lines": True}
