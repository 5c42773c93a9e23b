"""The kinds that are compared, each with a template of its manifests. `${ns}` is the session's own name."""

from dataclasses import dataclass, field

from draw import ABSENT, Maybe, OneOf, rarely


@dataclass
class Kind:
    api_version: str
    name: str
    plural: str
    content: dict
    status: dict | None = None
    namespaced: bool = True
    scales: bool = False
    field_selectors: list = field(default_factory=list)
    # Members that are not compared. Here the creator of a pod, a Job or a DaemonSet owns what the server adds to it.
    ignored: tuple = ()


TEXT = OneOf("1", "2", "", bad=[3, None])
TIME = OneOf("2030-01-02T03:04:05Z", "2030-01-02T05:04:05+02:00", bad=["today"])
MICRO_TIME = OneOf("2030-01-02T03:04:05.000001Z", "2031-01-02T03:04:05.123456Z", bad=["2030-01-02T03:04:05Z"])
BYTES = OneOf("MQ==", "e30=", "", bad=["?"])
PROTOCOL = Maybe(OneOf("TCP", "UDP", bad=["HTTP"]))
ADDRESS = OneOf("192.0.2.1", "192.0.2.2", bad=["nowhere", "127.0.0.1", "2001:db8::1", "169.254.0.1"])
LABELS = {"a": Maybe(OneOf("1", "2", bad=["-", 1])), "b": Maybe("x"), "no key": Maybe("x", 0.01)}
SELECTOR = {"matchLabels": Maybe(LABELS), "matchExpressions": Maybe(
    [{"key": "a", "operator": OneOf("In", "NotIn", bad=["Exists", "Near"]), "values": OneOf(["1"], bad=[[]])}])}
CONDITIONS = Maybe([Maybe({"type": name, "status": OneOf("True", "False"), "reason": "Seen", "message": Maybe("m"),
                           "lastTransitionTime": "2030-01-02T03:04:05Z"}, 0.6) for name in ("One", "Two")])
METADATA = {
    "labels": Maybe(LABELS, 0.6),
    "annotations": Maybe({"note": Maybe(TEXT), "example.test/Note": Maybe("<&>")}, 0.3),
    "finalizers": Maybe([Maybe("example.test/one", 0.6), Maybe(OneOf("example.test/two", bad=["no name"]))], 0.15),
    "ownerReferences": rarely([{"apiVersion": "v1", "kind": "ConfigMap", "name": "owner", "uid": OneOf("u1", "u2"),
                                "controller": Maybe(OneOf(True, False))}]),
    "colour": Maybe("blue", 0.01),
}


def service_port(name, number):
    return {"name": OneOf(name, bad=[ABSENT, "a", "A"]), "port": OneOf(number, number, 53, bad=[0, 70000]),
            "protocol": PROTOCOL, "targetPort": Maybe(OneOf(8080, "http", bad=["80", -1])),
            "nodePort": Maybe(OneOf("${port}", bad=[80]), 0.05)}


def container(name):
    return {"name": OneOf(name, bad=["A", "main"]), "image": OneOf("app:1", "app:2", "app", bad=[""]),
            "args": Maybe(["-v", Maybe("-q")], 0.2),
            "env": Maybe([Maybe({"name": key, "value": TEXT}, 0.6) for key in "ABC"], 0.3),
            "ports": Maybe([{"containerPort": OneOf(80, 81, bad=[0]), "protocol": PROTOCOL}], 0.3),
            "resources": Maybe({"limits": {"cpu": OneOf("0.5", 1, "1000m", bad=["lots"])}}, 0.2)}


def pod_spec(restart=ABSENT):
    return {"containers": [container("main"), Maybe(container("side"), 0.25)], "restartPolicy": restart,
            "volumes": rarely([{"name": "v", "emptyDir": {}}]), "nodeSelector": rarely({"disk": "ssd"})}


def template(restart=ABSENT):
    return {"metadata": {"labels": {"app": OneOf("web", bad=["db"])}}, "spec": pod_spec(restart)}


PICKS_PODS = {"selector": {"matchLabels": {"app": "web"}}, "template": template()}
REPLICAS = {**PICKS_PODS, "replicas": Maybe(OneOf(0, 2, 3, bad=[-1, "2"]), 0.6), "minReadySeconds": rarely(5)}
COUNTS = {"replicas": OneOf(2, 3, bad=[-1]), "readyReplicas": Maybe(OneOf(1, bad=[9])), "observedGeneration": Maybe(1)}
JOB = {"template": template(OneOf("Never", bad=["Always"])), "parallelism": Maybe(OneOf(1, 2, bad=[-1])),
       "completions": rarely(2), "suspend": rarely(True), "backoffLimit": Maybe(OneOf(0, 3))}
RULES = Maybe([OneOf({"apiGroups": OneOf([""], bad=[[]]), "resources": OneOf(["pods"], ["*"], bad=[[]]),
                      "verbs": OneOf(["get"], ["get", "list"], bad=[[]])},
                     bad=[{"nonResourceURLs": ["/x"], "verbs": ["get"], "resources": Maybe(["pods"])}])], 0.8)
BINDING = {
    "roleRef": {"kind": OneOf("ClusterRole", bad=["Role", "Other"]), "name": OneOf("r", bad=["s", "", "a/b"]),
                "apiGroup": Maybe(OneOf("rbac.authorization.k8s.io", bad=["other"]))},
    "subjects": Maybe([Maybe({"kind": OneOf("User", "Group", bad=["Robot"]), "name": OneOf("u", bad=[""])}),
                       Maybe({"kind": "ServiceAccount", "name": OneOf("s", bad=["S"]), "apiGroup": Maybe("x", 0.03),
                              "namespace": OneOf("default", bad=[ABSENT])})], 0.8)}
INVOLVED = {"kind": "Pod", "name": OneOf("p", bad=["q"]), "namespace": OneOf("${ns}", bad=["other", ABSENT])}
WIDGET = {"spec": Maybe({
    "size": Maybe(OneOf(1, 2, bad=[-1, "big"])), "colour": Maybe(OneOf("red", "blue", bad=["loud", None])),
    "rows": Maybe([Maybe({"name": name, "value": Maybe(OneOf(1, 2)), "other": rarely(1)}, 0.5) for name in "abc"]),
    "tags": Maybe([Maybe(tag, 0.5) for tag in "xyz"]), "plain": Maybe([Maybe("x"), "y"]),
    "map": Maybe({"k": Maybe(TEXT), "j": Maybe("1")}), "whole": Maybe({"k": Maybe("1"), "j": Maybe("2")}, 0.2),
    "free": Maybe({"deep": Maybe({"n": OneOf(1, 2.5, "x")}), "list": Maybe([1])}, 0.3), "unknown": Maybe(1, 0.02)}, 0.9)}


def of(kind, **more):
    return {"type": kind, **more}


def record(**properties):
    return of("object", properties=properties)


WIDGET_DEFINITION = {
    "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
    "metadata": {"name": "widgets.example.test"},
    "spec": {"group": "example.test", "scope": "Namespaced", "names": {"kind": "Widget", "plural": "widgets"}, "versions": [{
        "name": "v1", "served": True, "storage": True, "selectableFields": [{"jsonPath": ".spec.colour"}],
        "subresources": {"status": {}, "scale": {"specReplicasPath": ".spec.size", "statusReplicasPath": ".status.count"}},
        "additionalPrinterColumns": [
            {"name": "Size", "type": "integer", "jsonPath": ".spec.size"},
            {"name": "Tags", "type": "string", "jsonPath": ".spec.tags", "priority": 1},
            {"name": "Last", "type": "string", "jsonPath": ".spec.rows[-1:].name"},
            {"name": "Two", "type": "string", "jsonPath": ".status.conditions[?(@.type==\"Two\")].status"}],
        "schema": {"openAPIV3Schema": record(
            spec=record(
                size=of("integer", minimum=0, default=1), colour=of("string", enum=["red", "blue"]),
                rows=of("array", items={**record(name=of("string"), value=of("integer"), other=of("integer")), "required": ["name"]},
                        **{"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"]}),
                tags=of("array", items=of("string"), **{"x-kubernetes-list-type": "set"}),
                plain=of("array", items=of("string")), map=of("object", additionalProperties=of("string")),
                whole=of("object", additionalProperties=of("string"), **{"x-kubernetes-map-type": "atomic"}),
                free=of("object", **{"x-kubernetes-preserve-unknown-fields": True})),
            status=record(count=of("integer"), conditions=of("array", items=of(
                "object", **{"x-kubernetes-preserve-unknown-fields": True}))))}}]}}

RBAC = "rbac.authorization.k8s.io/v1"
KINDS = [
    Kind("example.test/v1", "Widget", "widgets", WIDGET, {"count": Maybe(OneOf(1, 2)), "conditions": CONDITIONS},
         scales=True, field_selectors=["spec.colour=red", "spec.colour="]),
    Kind("v1", "ConfigMap", "configmaps", {
        "data": Maybe({"k": Maybe(TEXT, 0.6), "j": Maybe(TEXT), "..k": Maybe("1", 0.02)}, 0.8),
        "binaryData": Maybe({"b": BYTES, "k": Maybe("MQ==", 0.1)}, 0.2), "immutable": rarely(OneOf(True, False))}),
    Kind("v1", "Secret", "secrets", {
        "data": Maybe({"k": Maybe(BYTES), "username": Maybe(BYTES), ".dockerconfigjson": rarely(BYTES)}, 0.7),
        "stringData": Maybe({"k": Maybe(TEXT), "j": Maybe(TEXT)}), "immutable": rarely(OneOf(True, False)),
        "type": Maybe(OneOf("Opaque", "Opaque", "example.test/own", *(f"kubernetes.io/{name}" for name in (
            "tls", "basic-auth", "ssh-auth", "dockerconfigjson", "service-account-token"))), 0.25)},
        field_selectors=["type=Opaque"]),
    Kind("v1", "Service", "services", {"spec": {
        "type": Maybe(OneOf("ClusterIP", "NodePort", "LoadBalancer", "LoadBalancer", bad=["ExternalName", "Other"]), 0.7),
        "ports": Maybe([service_port("a", 80), Maybe(service_port("b", 81))], 0.95), "selector": Maybe(LABELS),
        "clusterIP": rarely(OneOf("None", "", bad=["nowhere"])), "externalName": rarely("example.test"),
        "externalTrafficPolicy": Maybe(OneOf("Local", "Cluster"), 0.15), "externalIPs": Maybe([ADDRESS], 0.04),
        "allocateLoadBalancerNodePorts": rarely(False), "sessionAffinity": rarely(OneOf("ClientIP", bad=["Sticky"])),
        "ipFamilyPolicy": Maybe(OneOf("SingleStack", "PreferDualStack", bad=["RequireDualStack"]), 0.05)}},
        {"loadBalancer": {"ingress": Maybe([{"ip": OneOf("192.0.2.9", bad=["nowhere"])}])}, "conditions": CONDITIONS},
        field_selectors=["spec.type=NodePort", "spec.clusterIP=None"]),
    Kind("v1", "Endpoints", "endpoints", {"subsets": Maybe([{
        "addresses": Maybe([{"ip": ADDRESS, "hostname": rarely(OneOf("h", bad=["H"]))}], 0.9), "notReadyAddresses": rarely([{"ip": "192.0.2.7"}]),
        "ports": Maybe([{"port": OneOf(80, bad=[0]), "protocol": PROTOCOL, "name": Maybe("a", 0.8)}, Maybe({"name": "b", "port": 81})], 0.8)}], 0.8)}),
    Kind("discovery.k8s.io/v1", "EndpointSlice", "endpointslices", {
        "addressType": OneOf("IPv4", bad=["IPv6", "FQDN", "", "IP"]),
        "endpoints": [Maybe({"addresses": OneOf([ADDRESS], bad=[[]]), "conditions": Maybe({"ready": OneOf(True, False)})}, 0.8)],
        "ports": Maybe([{"port": Maybe(OneOf(80, bad=[0]), 0.9), "protocol": PROTOCOL}, Maybe({"name": OneOf("b", bad=["", "B"]), "port": 81})])}),
    Kind("coordination.k8s.io/v1", "Lease", "leases", {"spec": Maybe({
        "holderIdentity": Maybe(OneOf("a", "b", "")), "leaseDurationSeconds": Maybe(OneOf(15, bad=[0, -1])),
        "renewTime": Maybe(MICRO_TIME), "leaseTransitions": Maybe(OneOf(0, 1, bad=[-1]))}, 0.9)}),
    Kind("v1", "Event", "events", {
        "involvedObject": INVOLVED, "reason": Maybe("Seen", 0.9), "message": Maybe(TEXT), "type": Maybe(OneOf("Normal", "Odd")),
        "count": Maybe(OneOf(1, 2)), "lastTimestamp": Maybe(TIME), "eventTime": rarely(MICRO_TIME), "source": Maybe({"component": "c"}),
        "reportingComponent": Maybe("r"), "reportingInstance": Maybe("i"), "action": Maybe("Look")},
        field_selectors=["involvedObject.name=p", "source=c", "source=r", "type!=Normal"]),
    Kind("events.k8s.io/v1", "Event", "events", {
        "regarding": INVOLVED, "reason": OneOf("Seen", bad=[""]), "note": OneOf("n", bad=["m"]), "type": OneOf("Normal", bad=["Odd"]),
        "eventTime": OneOf("2030-01-02T03:04:05.000001Z", bad=[ABSENT]), "deprecatedCount": Maybe(1, 0.03),
        "series": Maybe({"count": OneOf(2, 3, bad=[1]), "lastObservedTime": MICRO_TIME}),
        "reportingController": OneOf("r", bad=[""]), "reportingInstance": "i", "action": OneOf("Look", bad=[""])},
        field_selectors=["regarding.name=p", "reportingController=r"]),
    Kind("policy/v1", "PodDisruptionBudget", "poddisruptionbudgets", {"spec": {
        "minAvailable": Maybe(OneOf(1, "50%", bad=[-1, "101%", "half"]), 0.6), "maxUnavailable": Maybe(OneOf(0, "5%"), 0.15),
        "selector": Maybe(SELECTOR, 0.7), "unhealthyPodEvictionPolicy": rarely(OneOf("AlwaysAllow", bad=["Never"]))}},
        {"disruptionsAllowed": OneOf(0, 1, bad=[-1]), "conditions": CONDITIONS}),
    Kind("v1", "ServiceAccount", "serviceaccounts", {
        "automountServiceAccountToken": Maybe(OneOf(True, False)), "imagePullSecrets": Maybe([{"name": OneOf("p", "q")}]),
        "secrets": Maybe([Maybe({"name": name, "kind": rarely("Secret")}, 0.6) for name in "st"])}),
    Kind(RBAC, "Role", "roles", {"rules": RULES}),
    Kind(RBAC, "RoleBinding", "rolebindings", BINDING),
    Kind(RBAC, "ClusterRole", "clusterroles", {"rules": RULES}, namespaced=False),
    Kind(RBAC, "ClusterRoleBinding", "clusterrolebindings", BINDING, namespaced=False),
    Kind("v1", "Namespace", "namespaces", {"spec": Maybe({"finalizers": [OneOf("example.test/hold", "kubernetes", bad=["hold"])]})},
         {"phase": Maybe(OneOf("Active", "Terminating")), "conditions": CONDITIONS}, namespaced=False, field_selectors=["status.phase=Active"]),
    Kind("v1", "Pod", "pods", {"spec": {**pod_spec(), "nodeName": rarely("n"), "activeDeadlineSeconds": rarely(OneOf(5, 9))}},
         {"phase": OneOf("Pending", "Running", "Succeeded"), "conditions": CONDITIONS},
         field_selectors=["spec.nodeName=", "status.phase=Running", "spec.hostNetwork=false"], ignored=("managedFields",)),
    Kind("v1", "PersistentVolumeClaim", "persistentvolumeclaims", {"spec": {
        "accessModes": OneOf(["ReadWriteOnce"], bad=[[], ["Write"]]), "storageClassName": rarely("fast"),
        "resources": {"requests": {"storage": OneOf("1Gi", "1024Mi", bad=["2Gi", "0"])}}}}, {"phase": OneOf("Pending", "Bound")}),
    Kind("apps/v1", "Deployment", "deployments", {"spec": {**REPLICAS, "strategy": rarely({"type": "Recreate"}), "paused": rarely(True)}},
         COUNTS, scales=True),
    Kind("apps/v1", "ReplicaSet", "replicasets", {"spec": REPLICAS}, COUNTS, scales=True, field_selectors=["status.replicas=0"]),
    Kind("apps/v1", "StatefulSet", "statefulsets", {"spec": {**REPLICAS, "serviceName": OneOf("s", bad=["t"])}}, COUNTS, scales=True),
    Kind("apps/v1", "DaemonSet", "daemonsets", {"spec": PICKS_PODS}, {"numberReady": OneOf(0, 1, bad=[-1])},
         ignored=("managedFields", "deprecated.daemonset.template.generation")),
    Kind("batch/v1", "Job", "jobs", {"spec": JOB}, {"active": OneOf(0, 1, bad=[-1])}, field_selectors=["status.successful=0"],
         ignored=("managedFields",)),
    Kind("batch/v1", "CronJob", "cronjobs", {"spec": {
        "schedule": OneOf("* * * * *", "@daily", bad=["often"]), "jobTemplate": {"spec": JOB}}}, {"lastScheduleTime": Maybe(TIME)}),
    Kind("networking.k8s.io/v1", "NetworkPolicy", "networkpolicies", {"spec": {
        "podSelector": {"matchLabels": Maybe({"a": "1"})}, "policyTypes": OneOf(["Ingress"], ["Egress"])}}),
]
