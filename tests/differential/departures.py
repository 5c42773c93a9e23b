"""The differences that docs/kubernetes-api.md and docs/controllers.md state. Each is counted under its name."""

import re
from dataclasses import dataclass


@dataclass
class Departure:
    name: str
    # A regular expression for the start of a difference's text: see Difference in compare.py.
    pattern: str
    # The two servers no longer hold the same objects, so the session cannot go on.
    ends_session: bool = False


DEPARTURES = [
    Departure("items of a list have their type", r"\S+ \S+ /body/items/\d+/(kind|apiVersion): real None"),
]


def departure_for(difference: str) -> Departure | None:
    return next((known for known in DEPARTURES if re.match(known.pattern, difference)), None)
