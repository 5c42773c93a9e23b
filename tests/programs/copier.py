"""Keeps a copy of each ConfigMap, stamped with the time and a random number. A thread makes each."""

import json
import random
import sys
import threading
import time
import urllib.error
import urllib.request

MAPS = sys.argv[1] + "/api/v1/namespaces/default/configmaps"


def copy(name):
    body = {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "copy-of-" + name},
        "data": {"at": str(time.time()), "luck": str(random.random())},
    }
    headers = {"Content-Type": "application/json"}
    while True:
        try:
            urllib.request.urlopen(urllib.request.Request(MAPS, json.dumps(body).encode(), headers))
            print("copied", name)
            return
        except urllib.error.HTTPError as error:
            print("status", error.code)
            if error.code == 409:
                return
            time.sleep(1)


while True:
    for line in urllib.request.urlopen(MAPS + "?watch=true"):
        event = json.loads(line)
        name = event["object"]["metadata"].get("name", "copy-of-")
        if event["type"] == "ADDED" and not name.startswith("copy-of-"):
            threading.Thread(target=copy, args=(name,)).start()
    time.sleep(1)
