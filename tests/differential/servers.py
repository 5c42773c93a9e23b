"""One session's view of one server: it sends the requests, and takes out of the answers what differs by chance."""

import http.client
import json
import re
import ssl

TIME_FIELDS = {"creationTimestamp", "deletionTimestamp", "time"}
# Each server makes up its own. They are compared by the order in which they first appear.
MADE_UP = {"uid": "uid", "clusterIP": "ip", "clusterIPs": "ip", "nodePort": "port", "healthCheckNodePort": "port",
           "controller-uid": "uid", "batch.kubernetes.io/controller-uid": "uid"}
VARYING_COLUMNS = {"Age", "Created At", "Last Seen", "Cluster-IP", "Port(s)", "Selector", "Last Schedule", "First Seen"}


class Client:
    def __init__(self, port: int, is_real: bool, session: str = "", ignored=frozenset()):
        self.port, self.is_real, self.ignored = port, is_real, set(ignored)
        self.connection = self.connect()
        number = int(session.rpartition("-")[2] or 0)
        self.values = {"ns": session, "continue": "", "port": 30000 + number % 86}
        self.message, self.is_dry_run = "", False  # Of the last answer.
        self.objects: dict[str, dict] = {}
        self.versions: dict[str, list[str]] = {}
        self.made_up: dict[tuple, str] = {}

    def connect(self):
        if not self.is_real:
            return http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        # The real server has made itself a certificate a moment ago.
        return http.client.HTTPSConnection("127.0.0.1", self.port, timeout=60, context=ssl._create_unverified_context())

    def send(self, method, path, body=None, headers=None):
        headers = {"Authorization": "Bearer test", "Content-Type": "application/json", "User-Agent": "compare/1", **(headers or {})}
        self.connection.request(method, path, None if body is None else json.dumps(body), headers)
        response = self.connection.getresponse()
        return response.status, response.read(), response.headers.get_all("Warning", [])

    def fill(self, value, values):
        if isinstance(value, dict):
            return {key: self.fill(item, values) for key, item in value.items()}
        if isinstance(value, list):
            return [self.fill(item, values) for item in value]
        if not isinstance(value, str):
            return value
        if whole := re.fullmatch(r"\$\{(\w+)\}", value):
            return values[whole[1]]
        return re.sub(r"\$\{(\w+)\}", lambda name: str(values[name[1]]), value)

    def ask(self, step):
        """The answer, in a form that can be compared."""
        subject = step["subject"]
        known = self.objects.get(subject, {**step.get("type", {}), "metadata": {"name": subject}})
        versions = self.versions.get(subject, [self.values["first_version"]])
        step = self.fill(step, {**self.values, "object": known, "uid": known["metadata"].get("uid", "none"),
                                "version": versions[-1], "old_version": versions[-2:][0]})
        status, raw, warnings = self.send(step["method"], step["path"], step.get("body"), step["headers"])
        body = [json.loads(line) for line in raw.splitlines()] if step.get("lines") else json.loads(raw)
        self.message = body.get("message", "") if status >= 400 and isinstance(body, dict) else ""
        self.is_dry_run = "dryRun" in step["path"]
        if status < 300 and isinstance(body, dict) and not self.is_dry_run:
            self.remember(body)
        if status == 201 and self.is_dry_run:  # The real server repeats any version that the request had.
            body["metadata"].pop("resourceVersion", None)
        return {"code": status, "body": self.comparable(body),
                "warnings": sorted(warning for warning in warnings if re.search("(unknown|duplicate) field", warning))}

    def remember(self, body):
        metadata = body.get("metadata", {})
        if "continue" in metadata:
            self.values["continue"] = metadata["continue"]
        if "name" not in metadata or "resourceVersion" not in metadata:
            return
        versions = self.versions.setdefault(metadata["name"], [])
        if metadata["resourceVersion"] not in versions:
            versions.append(metadata["resourceVersion"])
        if body["kind"] not in ("Scale", "PartialObjectMetadata"):
            self.objects[metadata["name"]] = body

    def placeholder(self, sort, value):
        return self.made_up.setdefault((sort, value), f"<{sort} {sum(key[0] == sort for key in self.made_up)}>")

    def comparable(self, value, key=""):
        if isinstance(value, list):
            if key == "managedFields":  # Their order depends on the second in which each was written.
                value = sorted(value, key=lambda entry: [entry.get(name, "") for name in ("manager", "operation", "subresource")])
            return [self.comparable(item, key) for item in value]
        if isinstance(value, dict):
            return {name: self.comparable(item, name) for name, item in sorted(self.essentials(value).items()) if item is not None}
        if key in TIME_FIELDS or key == "continue" or (key in MADE_UP and self.is_dry_run):
            return value and "<present>"
        if key == "resourceVersion" or (key in MADE_UP and value != "None"):
            return self.placeholder(MADE_UP.get(key, "version"), value)
        return value

    def essentials(self, value):
        """Messages are in each server's own words, and a list's version counts other sessions' writes."""
        value = {key: item for key, item in value.items() if key not in self.ignored}
        if value.get("annotations") and value["annotations"].keys() <= self.ignored:
            del value["annotations"]
        if value.get("kind") == "Status" and "status" in value:
            causes = value.get("details", {}).get("causes", [])
            return {"kind": "Status", "reason": value.get("reason"),
                    "causes": sorted({f"{cause['field']} {cause.get('reason')}" for cause in causes if "field" in cause})}
        if "items" in value or "rows" in value and value.get("kind") == "Table":
            value = {**value, "items": value.get("items") or None, "metadata": {**value["metadata"], "resourceVersion": None}}
        if value.get("kind") == "Table":
            columns = value["columnDefinitions"]
            value["rows"] = [{**row, "conditions": None, "cells": {
                column["name"]: cell for column, cell in zip(columns, row["cells"]) if column["name"] not in VARYING_COLUMNS}}
                for row in value["rows"] or []]
            value["columnDefinitions"] = [f"{column['name']} {column['type']} {column['priority']}" for column in columns]
        return value
