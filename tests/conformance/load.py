"""Measures how soon `stalemate serve` answers and how much memory it keeps, and checks that 1,000 watches each get every write.

Only a lost, repeated or misplaced event fails it, or a history that outgrows its bound. The times are printed, not judged.
"""

import contextlib
import http.client
import json
import resource
import statistics
import subprocess
import sys
import time

WATCHES = 1000
WRITES = 200
LAUNCHES = 20
LARGE_UPDATES = 234
MOST_GROWTH_MIB = 64
MAPS = "/api/v1/namespaces/default/configmaps"


@contextlib.contextmanager
def serve(program):
    command = [program, "serve", "--json", "--consul-port", "0", "--kubernetes-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            urls = json.loads(server.stdout.readline())
            yield {"pid": server.pid, **{api: urls[api].removeprefix("http://") for api in ("consul", "kubernetes")}}
        finally:
            server.terminate()


def ask(address, method, path, body=None):
    connection = http.client.HTTPConnection(address, timeout=60)
    connection.request(method, path, body and json.dumps(body), {"Content-Type": "application/json"})
    response = connection.getresponse()
    assert response.status in (200, 201), f"{method} {path}: {response.status} {response.read()}"
    return response


def first_writes_ms(program):
    launched = time.monotonic()
    with serve(program) as apis:
        ask(apis["kubernetes"], "POST", MAPS, {"metadata": {"name": "first"}}).read()
        ask(apis["consul"], "PUT", "/v1/catalog/register", {"Node": "n", "Address": "192.0.2.1"}).read()
        return (time.monotonic() - launched) * 1000


def write_under_watches(address):
    version = json.load(ask(address, "GET", MAPS))["metadata"]["resourceVersion"]
    watches = [ask(address, "GET", f"{MAPS}?watch=true&resourceVersion={version}") for _ in range(WATCHES)]
    times_ms = []
    for number in range(WRITES):
        started = time.monotonic()
        ask(address, "POST", MAPS, {"metadata": {"name": f"map-{number}"}}).read()
        times_ms.append((time.monotonic() - started) * 1000)
        for watch in watches:
            event = json.loads(watch.readline())
            assert (event["type"], event["object"]["metadata"]["name"]) == ("ADDED", f"map-{number}"), event
    return times_ms


def resident_mib(pid):
    with open(f"/proc/{pid}/statm") as pages:
        return int(pages.read().split()[1]) * resource.getpagesize() / 2**20


def memory_around_large_updates(program):
    with serve(program) as apis:
        ask(apis["kubernetes"], "POST", MAPS, {"metadata": {"name": "large"}}).read()
        before = resident_mib(apis["pid"])
        for number in range(LARGE_UPDATES):
            body = {"metadata": {"name": "large"}, "data": {"value": str(number).ljust(1_000_000, "x")}}
            ask(apis["kubernetes"], "PUT", f"{MAPS}/large", body).read()
        return before, resident_mib(apis["pid"])


def main(program):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    starts = [first_writes_ms(program) for _ in range(LAUNCHES)]
    print(f"From launch to an answered write on both APIs, {LAUNCHES} times: "
          f"median {statistics.median(starts):.0f} ms, slowest {max(starts):.0f} ms")
    with serve(program) as apis:
        writes = write_under_watches(apis["kubernetes"])
    print(f"{WATCHES} watches each got all {WRITES} writes in order. "
          f"A write took {statistics.median(writes):.0f} ms at the median, and at most {max(writes):.0f} ms")
    before, after = memory_around_large_updates(program)
    print(f"{LARGE_UPDATES} updates of a 1 MB ConfigMap took the resident memory from {before:.0f} MiB to {after:.0f} MiB")
    assert after - before < MOST_GROWTH_MIB


if __name__ == "__main__":
    main(sys.argv[1])
