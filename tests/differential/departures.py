"""The differences that docs/kubernetes-api.md and docs/controllers.md state. Each is counted under its name."""

import re
from dataclasses import dataclass


@dataclass
class Departure:
    name: str
    # A regular expression for "TEXT | PATH | REAL MESSAGE | OUR MESSAGE". Difference in compare.py has the text.
    pattern: str
    # The two servers no longer hold the same objects, so the session cannot go on.
    ends_session: bool = False


RECORD = r"/body/(\d+/object/)?metadata/managedFields"
DEPARTURES = [
    Departure("a refusal can list more or fewer causes", r"\S+ \S+ /body/causes: real has more"),
    Departure("a null field has no manager", rf"(EndpointSlice|Event|(Cluster)?Role) \S+ {RECORD}.*f:(endpoints|ports|rules|\w+Time(stamp)?)\b", True),
    Departure("managers follow what is stored", rf"(Namespace \S+ {RECORD}(.*f:finalizers|/\d+/manager)|Deployment \S+/status {RECORD}.*f:labels|ServiceAccount \S+ {RECORD}.*f:secrets|Service \S+ {RECORD}.*f:(\w*[nN]odePort|clusterIP|ipFamilyPolicy|externalTrafficPolicy)"
              rf"|\S+ (PUT|PATCH:\S*merge)/status {RECORD})", True),
    Departure("of two faults, another can be reported", r"\S+ PATCH:\S+ /code: (real (409|404), ours 500|real 422, ours 409.*patch: Invalid value)"),
    Departure("a manager that changed nothing can have a time", r"\S+ \S+ /body/.*managedFields/\d+/time: real None"),
    Departure("the status of a missing Service is not found", r"Service \S+/status /code: real 422, ours 404"),
    Departure("an Event takes a propagation policy", r"Event DELETE /body/(kind: real 'Status'|metadata/finalizers)", True),
    Departure("an empty map is no change", r"NetworkPolicy \S+ /body/metadata/generation|ConfigMap \S+ /code: real 422, ours 200.*`immutable` is set", True),
    Departure("a null in a strategic merge patch always removes", r"PodDisruptionBudget PATCH:strategic-merge /body/spec/selector", True),
    Departure("a Service that is being deleted needs no port", r"Service \S+ /code: real 422, ours 200.*invalid: spec.ports: Required value", True),
    Departure("an apply leaves no null in a custom object", r"Widget PATCH:apply /code: real 422, ours 20.*must be of type \w+: .null", True),
    Departure("an apply can scale a custom object", r"Widget PATCH:apply/scale /code: real 500.*invalid group/version", True),
    Departure("an empty status is left out", r"Widget \S+ /body/status: real \{\}, ours None", True),
    Departure("of two faults, another can be reported", r"\S+ POST /body/causes: .*, ours \['metadata.name FieldValueRequired'\]"),
    Departure("an ingress always gets its ipMode", r"Service PUT/status /code: real 422, ours 200.*ipMode: Required", True),
    Departure("a write to a scale leaves the other managers as they are",
              r"\S+ \S+/scale /(body/metadata/resourceVersion|code: real 409, ours 200.*conflict with)"
              r"|(Widget|Deployment|\w+Set) \S+ /body/\S*managedFields.*f:(replicas|size)\b", True),
    Departure("the first propagation policy stands", r"\S+ DELETE /body/(kind: real 'Status'|metadata/finalizers.*(orphan|foregroundDeletion))", True),
    Departure("a first write that changes nothing keeps the version", r"PersistentVolumeClaim (PUT|PATCH)\S* /body/metadata/resourceVersion", True),
    Departure("managers follow what is stored", r"(Job|DaemonSet|Pod) (PUT|PATCH)\S* /body/metadata/resourceVersion", True),
    Departure("a Job keeps the labels of its template", r"Job PUT/status /body/metadata/labels", True),
    Departure("a pod with no grace period goes in one step", r"Pod (DELETE /body/metadata/deletionTimestamp: real '|WATCH /body: )", True),
    Departure("a StatefulSet's status has a collisionCount", r"StatefulSet \S+ /body/.*collisionCount: real None, ours 0"),
]


def departure_for(difference: str) -> Departure | None:
    return next((known for known in DEPARTURES if re.match(known.pattern, difference)), None)
