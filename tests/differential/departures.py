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
    Departure("a refusal can list fewer causes", r"\S+ \S+ /body/causes: real has more"),
    Departure("a null field has no manager", rf"(EndpointSlice|Event|(Cluster)?Role) \S+ {RECORD}.*f:(endpoints|ports|rules|\w+Time(stamp)?)\b", True),
    Departure("managers follow what is stored", rf"(Namespace \S+ {RECORD}.*f:finalizers|Service \S+ {RECORD}.*f:(\w*[nN]odePort|clusterIP|ipFamilyPolicy)"
              rf"|Job \S+ {RECORD}.*f:(selector|labels)|\S+ (PUT|PATCH:\S*merge)/status {RECORD})", True),
    Departure("a dry run that creates shows no version", r"\S+ PUT /body/metadata/resourceVersion: real .*, ours None.*dryRun"),
    Departure("an apply of a status creates nothing", r"Service PATCH:apply/status /code: real 422, ours 404"),
    Departure("an empty status is left out", r"Widget \S+ /body/status: real \{\}, ours None", True),
]


def departure_for(difference: str) -> Departure | None:
    return next((known for known in DEPARTURES if re.match(known.pattern, difference)), None)
