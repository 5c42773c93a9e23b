"""The one-line changes that can be made to a C++ source file. They go by its text alone."""

import dataclasses
import re
from collections.abc import Iterator

# These only report, or put a known defect back.
WITHOUT_EFFECT = re.compile(r"reach\(|probe::|tracing\(\)|note_read|\blog(_\w+)?\(|defects|STALEMATE_ASSERT")
CONDITION = re.compile(r"^\s*(?:\} else )?(?:if|while) \(")
# A whole statement whose value, if it has one, is not used. It may follow a condition.
CALL = re.compile(r"(?:^\s*|\) )((?:co_await )?[a-z_][\w:.>*-]*(?:\(\)[\w.>-]+)*(?:<\w+>)?\(.*\));$")
NOT_A_CALL = re.compile(r"^(?:if|for|while|switch|return|co_return)\b")
# Braces straight after a lookup or a key's type, and what they hold.
KEY = re.compile(r"(?:\b(?:find|contains|lower_bound|erase|insert|add|get|try_emplace|find_in|view_of|"
                 r"records_of|store|want|forget|erase_instance|erase_check)\((?:[\w.()]+, )?|"
                 r"\[|\b(?:\w+Key|FullName)(?: \w+)?|\bDeregister|\breturn )\{")


@dataclasses.dataclass(frozen=True)
class Change:
    operator: str
    # Counts from 0.
    line: int
    text: str


def split_list(line: str, start: int, separator: str) -> list[tuple[int, int]]:
    """The spans of the items in the brackets that open at `start`. None if they close on a later line."""
    spans, depth, begin = [], 0, start + 1
    for match in re.finditer(r'"(?:\\.|[^"\\])*"|[][(){},;]', line[start:]):
        token, at = match.group(), start + match.start()
        depth += (token in "([{") - (token in ")]}")
        if depth == 0 or (depth == 1 and token == separator):
            spans.append((begin, at))
            begin = at + 2
        if depth == 0:
            return spans
    return []


def negated(line: str) -> Iterator[str]:
    if (start := CONDITION.match(line)) and (parts := split_list(line, start.end() - 1, ";")):
        begin, end = parts[-1]
        yield f"{line[:begin]}!({line[begin:end]}){line[end:]}"


def without_call(line: str) -> Iterator[str]:
    start = CONDITION.match(line) or re.match(r"^\s*for \(", line)
    head = split_list(line, start.end() - 1, ";") if start else [(0, 0)]
    call = CALL.match(line[head[-1][1]:]) if head else None
    if call and not NOT_A_CALL.match(call[1]):
        yield line[: head[-1][1] + call.start(1)] + "{}"


def without_field(line: str) -> Iterator[str]:
    for key in KEY.finditer(line):
        fields = split_list(line, key.end() - 1, ",")
        for begin, end in fields if len(fields) > 1 else []:
            name, _, value = line[begin:end].rpartition(" = ")
            if value not in ('""', "{}"):
                yield f"{line[:begin]}{name + ' = ' if name else ''}{{}}{line[end:]}"


OPERATORS = {"condition-negated": negated, "call-dropped": without_call, "field-left-out": without_field}


def changes_to(lines: list[str]) -> Iterator[Change]:
    for number, line in enumerate(lines):
        previous = lines[number - 1].strip() if number > 0 else ""
        begins_statement = not previous or previous.endswith((";", "{", "}")) or previous.startswith("//")
        if WITHOUT_EFFECT.search(line) or line.lstrip().startswith(("//", "#")):
            continue
        for name, operator in OPERATORS.items():
            if begins_statement or operator is not without_call:
                yield from (Change(name, number, text) for text in operator(line))
