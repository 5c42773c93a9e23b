"""Templates from which seeded manifests are drawn."""

import random


class Maybe:
    """A member or an item that is sometimes left out."""

    def __init__(self, template, chance=0.4):
        self.template, self.chance = template, chance


class OneOf:
    """One of the good values, or rarely one of the bad."""

    def __init__(self, *good, bad=()):
        self.good, self.bad = good, bad


ABSENT = object()


def rarely(template):
    return Maybe(template, 0.08)


def draw(template, rng: random.Random, mistakes=0.06):
    if isinstance(template, Maybe):
        return draw(template.template, rng, mistakes) if rng.random() < template.chance else ABSENT
    if isinstance(template, OneOf):
        choices = template.bad if template.bad and rng.random() < mistakes else template.good
        return draw(rng.choice(choices), rng, mistakes)
    if isinstance(template, dict):
        drawn = ((key, draw(value, rng, mistakes)) for key, value in template.items())
        return {key: value for key, value in drawn if value is not ABSENT}
    if isinstance(template, list):
        return [item for item in (draw(value, rng, mistakes) for value in template) if item is not ABSENT]
    return template
