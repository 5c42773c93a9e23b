"""An operator for Widgets: URL [HABIT]. Each habit is a mistake, or looks like one and is none.

A Widget gets a ConfigMap with its spec, a Service with a generated name, and a note in kube-system,
which the Widget's finalizer removes.
"""

import json
import sys
import threading
import time
import urllib.error
import urllib.request

URL = sys.argv[1]
HABIT = sys.argv[2] if len(sys.argv) > 2 else ""
WIDGETS = "/apis/example.com/v1"
NOTES = "/api/v1/namespaces/kube-system/configmaps"
FINALIZER = "example.com/note"

wake = threading.Event()
watched_services = {}
handled = {}
beats = 0


def call(method, path, body=None, tolerate=None):
    kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
    data = None if body is None else json.dumps(body).encode()
    try:
        return json.load(urllib.request.urlopen(urllib.request.Request(URL + path, data, {"Content-Type": kind}, method=method)))
    except urllib.error.HTTPError as error:
        if error.code != tolerate:
            raise
        return None


def watch(path):
    while True:
        try:
            for line in urllib.request.urlopen(URL + path + "?watch=true"):
                event = json.loads(line)
                if event["object"].get("kind") == "Service":
                    watched_services[event["object"]["metadata"]["uid"]] = event["type"] != "DELETED" and event["object"]
                wake.set()
        except OSError:
            pass
        time.sleep(1)


def tick(period):
    global beats
    while True:
        time.sleep(period)
        beats += 1
        wake.set()


def keep_config(widget, core, metadata):
    path = f"{core}/configmaps/{metadata['name']}"
    data = {key: str(value) for key, value in widget["spec"].items()}
    if HABIT == "needs-colour":
        data["colour"] = widget["spec"]["colour"]
    config = call("GET", path, tolerate=404)
    if config and HABIT == "starts-over" and "status" not in widget:
        config = call("DELETE", path) and None
    if not config:
        call("POST", f"{core}/configmaps", {"metadata": metadata, "data": data})
    elif HABIT == "only-merges":
        call("PATCH", path, {"data": data})
    elif config.get("data") != data:
        call("PUT", path, {**config, "data": data})


def keep_service(widget, core, metadata):
    uid = widget["metadata"]["uid"]
    every = list(watched_services.values()) if HABIT == "trusts-cache" else call("GET", f"{core}/services")["items"]
    own = [service for service in every if service and service["metadata"]["labels"]["widget"] == uid]
    if not own:
        named = {**metadata, "name": None, "generateName": metadata["name"] + "-", "labels": {"widget": uid}}
        call("POST", f"{core}/services", {"metadata": named, "spec": {"ports": [{"port": 80}]}})
        time.sleep(0.05)
    for surplus in own[1:] if HABIT != "trusts-cache" else []:
        call("DELETE", f"{core}/services/{surplus['metadata']['name']}", tolerate=404)


def reconcile(widget):
    own = widget["metadata"]
    path = f"{WIDGETS}/namespaces/{own['namespace']}/widgets/{own['name']}"
    note = f"{own['namespace']}.{own['name']}"
    others = [name for name in own.get("finalizers", []) if name != FINALIZER]

    def set_finalizers(names):
        call("PATCH", path, {"metadata": {"resourceVersion": own["resourceVersion"], "finalizers": names}})

    if HABIT == "stalls" and "deletionTimestamp" not in own:
        if handled.get(own["uid"]) == own["generation"]:
            return
        handled[own["uid"]] = own["generation"]
    if "deletionTimestamp" in own:
        if HABIT == "never-lets-go" or FINALIZER not in own.get("finalizers", []):
            return
        if HABIT == "lets-go-first":
            set_finalizers(others)
        if HABIT != "keeps-notes":
            call("DELETE", f"{NOTES}/{note}", tolerate=404)
        if HABIT != "lets-go-first":
            set_finalizers(others)
        return
    if FINALIZER not in own.get("finalizers", []):
        set_finalizers(others + [FINALIZER])
        if HABIT != "keeps-notes":
            return

    core = f"/api/v1/namespaces/{own['namespace']}"
    owner = {"apiVersion": "example.com/v1", "kind": "Widget", "name": own["name"], "uid": own["uid"], "controller": True}
    metadata = {"name": own["name"], "ownerReferences": [owner]}
    keep_config(widget, core, metadata)
    keep_service(widget, core, metadata)
    status = {"observedGeneration": own["generation"], "beats": beats}
    if HABIT == "restless":
        status["beats"] = widget.get("status", {}).get("beats", 0) + 1
    if status != widget.get("status"):
        call("PATCH", path + "/status", {"status": status})
    if not call("GET", f"{NOTES}/{note}", tolerate=404):
        create_note(note)


def create_note(note):
    while True:
        try:
            return call("POST", NOTES, {"metadata": {"name": note}})
        except OSError:
            if HABIT != "stubborn":
                raise
            time.sleep(20)


paths = [f"{WIDGETS}/widgets", "/api/v1/services"] + ([] if HABIT in ("deaf", "resyncs") else ["/api/v1/configmaps"])
for watched in paths:
    threading.Thread(target=watch, args=(watched,), daemon=True).start()
PERIODS = {"beats": 20, "beats-fast": 0.2, "resyncs": 1200}
if HABIT in PERIODS:
    threading.Thread(target=tick, args=(PERIODS[HABIT],), daemon=True).start()
time.sleep(0.05)
while wake.wait():
    wake.clear()
    try:
        for item in call("GET", f"{WIDGETS}/widgets")["items"]:
            reconcile(item)
    except OSError as failure:
        print("will try again:", failure, flush=True)
        time.sleep(0.2)
        wake.set()
