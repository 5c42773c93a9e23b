"""Times two control planes from launch to an answered custom resource: launch_time.py [ROUNDS].

Both get the same requests from the same client, in alternating rounds. It sends a definition until
that is accepted, then an object of the new kind until that is accepted, and then reads the object.
Keys are made before the clock starts, and the real server has the flags that envtest gives it.
Run it with scripts/bench-launch, in a network namespace of its own, since its ports are fixed.
"""

import http.client
import json
import ssl
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

LEAST_RATIO = 50
PORT = 6443
TOKEN = "bench"
DEFINITIONS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
WIDGETS = "/apis/example.com/v1/namespaces/default/widgets"
SPEC = {"type": "object", "properties": {"size": {"type": "integer", "default": 3}}}
DEFINITION = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "widgets.example.com"},
    "spec": {
        "group": "example.com",
        "scope": "Namespaced",
        "names": {"kind": "Widget", "plural": "widgets"},
        "versions": [{"name": "v1", "served": True, "storage": True,
                      "schema": {"openAPIV3Schema": {"type": "object", "properties": {"spec": SPEC}}}}],
    },
}
WIDGET = {"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "demo"}, "spec": {}}


def send_until_served(connection, method, path, body=None):
    """The pause grows with the wait, so that polling costs a slow server about 1% at most."""
    start = time.monotonic()
    while (waited := time.monotonic() - start) < 120:
        try:
            connection.request(method, path, body and json.dumps(body),
                               {"Content-Type": "application/json", "Authorization": f"Bearer {TOKEN}"})
            response = connection.getresponse()
            answer = response.read()
            if response.status in (200, 201, 409):
                return json.loads(answer)
        except (OSError, http.client.HTTPException):
            connection.close()
        time.sleep(max(0.0005, waited / 100))
    raise SystemExit(f"{method} {path} was not served within 2 minutes")


def time_launch(commands, connection):
    start = time.monotonic()
    processes = []
    try:
        for command in commands:
            processes.append(subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL))
        send_until_served(connection, "POST", DEFINITIONS, DEFINITION)
        send_until_served(connection, "POST", WIDGETS, WIDGET)
        widget = send_until_served(connection, "GET", WIDGETS + "/demo")
        elapsed = time.monotonic() - start
    finally:
        connection.close()
        for process in processes:
            process.kill()
            process.wait()
    if widget["spec"] != {"size": 3}:
        raise SystemExit(f"the object lacks its default: {widget}")
    return elapsed


def time_stalemate():
    command = ["stalemate", "serve", "--consul-port", "0", "--kubernetes-port", str(PORT)]
    return time_launch([command], http.client.HTTPConnection("127.0.0.1", PORT))


def time_real_server():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        key, certificate = folder / "key.pem", folder / "certificate.pem"
        subprocess.run(["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=bench",
                        "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
                       check=True, capture_output=True)
        (folder / "tokens").write_text(f"{TOKEN},admin,1,system:masters\n")
        etcd = ["etcd", f"--data-dir={folder}/etcd", "--listen-peer-urls=http://127.0.0.1:2380",
                "--listen-client-urls=http://127.0.0.1:2379", "--advertise-client-urls=http://127.0.0.1:2379",
                "--unsafe-no-fsync"]
        server = ["kube-apiserver", "--etcd-servers=http://127.0.0.1:2379", "--bind-address=127.0.0.1",
                  "--advertise-address=192.0.2.1", "--endpoint-reconciler-type=none", f"--secure-port={PORT}",
                  f"--tls-cert-file={certificate}", f"--tls-private-key-file={key}",
                  f"--token-auth-file={folder}/tokens", "--authorization-mode=RBAC",
                  "--service-cluster-ip-range=10.0.0.0/24", "--disable-admission-plugins=ServiceAccount",
                  f"--service-account-key-file={key}", f"--service-account-signing-key-file={key}",
                  "--service-account-issuer=https://127.0.0.1"]
        trust = ssl.create_default_context(cafile=certificate)
        return time_launch([etcd, server], http.client.HTTPSConnection("127.0.0.1", PORT, context=trust))


def main(rounds):
    ours, real = zip(*((time_stalemate(), time_real_server()) for _ in range(rounds)))
    for name, times in ("stalemate serve", ours), ("kube-apiserver with etcd", real):
        print(f"{name}: {statistics.median(times) * 1000:.1f} ms at the median of {rounds}, "
              f"from {min(times) * 1000:.1f} to {max(times) * 1000:.1f}")
    ratio = statistics.median(real) / statistics.median(ours)
    print(f"serve is {ratio:.0f} times faster")
    return 0 if ratio >= LEAST_RATIO else 1


sys.exit(main(int(sys.argv[1]) if len(sys.argv) > 1 else 7))
