#!/usr/bin/env python3
"""Sends the same seeded requests to kube-apiserver and to `stalemate serve`, and compares the answers."""

import argparse
import collections
import concurrent.futures
import json
import re
import sys
import time
from dataclasses import dataclass, field

from departures import departure_for
from kinds import KINDS, WIDGET_DEFINITION
from servers import Client
from sessions import Session


@dataclass
class Difference:
    # Such as "Service PATCH:apply/status /body/spec/type: real 'NodePort', ours None".
    text: str
    seed: int
    steps: list
    messages: list


@dataclass
class Outcome:
    statuses: collections.Counter = field(default_factory=collections.Counter)
    departures: collections.Counter = field(default_factory=collections.Counter)
    differences: list = field(default_factory=list)


def differences_between(real, ours, path=""):
    if isinstance(real, dict) and isinstance(ours, dict):
        if real.get("code") != ours.get("code"):
            real, ours = {"code": real.get("code")}, {"code": ours.get("code")}
        for key in sorted(real.keys() | ours.keys()):
            yield from differences_between(real.get(key), ours.get(key), f"{path}/{key}")
    elif isinstance(real, list) and isinstance(ours, list) and len(real) == len(ours) and not path.endswith("/causes"):
        for index, pair in enumerate(zip(real, ours)):
            yield from differences_between(*pair, f"{path}/{index}")
    elif path.endswith("/causes") and set(ours or []) & set(real or []) and ours != real:
        yield f"{path}: real has more or fewer than {ours!r}"
    elif real != ours:
        yield f"{path}: real {real!r}, ours {ours!r}"


def verb_of(step):
    sort = re.search(r"/([\w-]+)-patch", step["headers"].get("Content-Type", ""))
    part = re.search(r"/(status|scale|finalize)(\?|$)", step["path"])
    return ("WATCH" if step.get("lines") else step["method"]) + (f":{sort[1]}" if sort else "") + (f"/{part[1]}" if part else "")


def run_session(args, kinds, seed):
    session = Session(seed, kinds)
    clients = [Client(port, port == args.real_port, session.name, session.kind.ignored) for port in (args.real_port, args.our_port)]
    for client in clients:
        status, body, _ = client.send("POST", "/api/v1/namespaces", {"metadata": {"name": session.name}})
        assert status == 201, body
        client.values["first_version"] = json.loads(body)["metadata"]["resourceVersion"]
    outcome = Outcome()
    steps = [*session.steps(args.steps), *([session.watch()] if session.kind.namespaced else [])]
    for number, step in enumerate(steps, 1):
        real, ours = (client.ask(step) for client in clients)
        outcome.statuses[real["code"]] += 1
        # After a refusal by both or a read, the two servers still hold the same objects.
        harmless = min(real["code"], ours["code"]) >= 400 or step["method"] == "GET"
        messages = [client.message for client in clients]
        texts = [f"{session.kind.name} {verb_of(step)} {text}" for text in differences_between(real, ours)]
        known = {text: departure_for(" | ".join([text, step["path"], *messages])) for text in texts}
        outcome.departures.update({departure.name for departure in known.values() if departure})
        if not harmless and any(departure and departure.ends_session for departure in known.values()):
            break
        unknown = [text for text in texts if not known[text]]
        outcome.differences += [Difference(text, seed, steps[:number], messages) for text in unknown]
        if unknown and not harmless:
            break
    for client in clients if session.kind.name == "Service" else []:  # Another session may ask for the same node port.
        for name in ("a", "b"):
            client.send("PATCH", f"{session.collection}/{name}", {"metadata": {"finalizers": None}},
                        {"Content-Type": "application/merge-patch+json"})
        client.send("DELETE", session.collection)
    return outcome


def prepare(client):
    deadline = time.monotonic() + 180
    for request in [("GET", "/readyz"), ("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions", WIDGET_DEFINITION),
                    ("GET", "/apis/example.test/v1/widgets")]:
        while True:
            try:
                if client.send(*request)[0] in (200, 201, 409):
                    break
            except OSError:
                client.connection.close()
            if time.monotonic() > deadline:
                sys.exit(f"port {client.port} did not answer {request[1]}")
            time.sleep(0.2)


def report(outcomes, shown_steps):
    groups = collections.defaultdict(list)
    for outcome in outcomes:
        for difference in outcome.differences:
            groups[re.sub(r"/\d+", "/N", difference.text.partition(": real")[0])].append(difference)
    for _, alike in sorted(groups.items()):
        shortest = min(alike, key=lambda difference: len(difference.steps))
        print(f"{len(alike)} like seed {shortest.seed}, step {len(shortest.steps)}: {shortest.text[:500]}")
        for step in shortest.steps[-shown_steps:] if shown_steps else []:
            print("   ", verb_of(step), step["path"], json.dumps(step.get("body", "")))
        for server, message in zip(("real", "ours"), shortest.messages):
            if message:
                print(f"    {server}: {message[:300]}")
    for name, count in sorted(sum((outcome.departures for outcome in outcomes), collections.Counter()).items()):
        print(f"Known departure, {count} times: {name}")
    statuses = sum((outcome.statuses for outcome in outcomes), collections.Counter())
    print(f"{len(outcomes)} sessions, {statuses.total()} requests, {sum(map(len, groups.values()))} other differences.")
    print("The real server's statuses:", ", ".join(f"{status} ({count})" for status, count in sorted(statuses.items())))
    return 1 if groups else 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--real-port", type=int, required=True, help="on 127.0.0.1, like the next")
    parser.add_argument("--our-port", type=int, required=True)
    parser.add_argument("--seed", type=int, default=1, help="of the first session")
    parser.add_argument("--sessions", type=int, default=500)
    parser.add_argument("--steps", type=int, default=30, help="requests in a session")
    parser.add_argument("--kinds", default=".*", help="a regular expression for the kinds to draw")
    parser.add_argument("--show", type=int, default=1, help="requests to print before a difference")
    args = parser.parse_args()
    kinds = [kind for kind in KINDS if re.fullmatch(args.kinds, kind.name)]
    prepare(Client(args.real_port, True))
    prepare(Client(args.our_port, False))
    with concurrent.futures.ThreadPoolExecutor(6) as pool:
        outcomes = list(pool.map(lambda seed: run_session(args, kinds, seed), range(args.seed, args.seed + args.sessions)))
    return report(outcomes, args.show)


if __name__ == "__main__":
    sys.exit(main())
