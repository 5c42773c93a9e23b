"""Keeps the library's reference complete: ROOT.

The reference must have each name that is declared in a header which a public header exports, and
each name that an example takes from one of our namespaces. A member counts only if it stands in
the same section as its class. The exceptions are listed in tests/docs/internal-names.txt.

This shows that a name is mentioned, and not that what is said about it is true.
"""

import json
import re
import subprocess
import sys
from itertools import dropwhile
from pathlib import Path

PAGES = ["reference/*.md", "library.md", "real-ports.md", "disk.md", "upgrades.md", "histories.md"]
IN_EVERY_REQUEST = ["Reply", "subject"]
EXPORT = re.compile(r'#include "(.*)" +// IWYU pragma: export')
QUALIFIED = re.compile(r"\b(?:stalemate|core|sim|world|live|cli|param)::(?=(\w+)\b(?!::))")
CODE = re.compile(r"```.*?```|`[^`]*`", re.DOTALL)


def exported_headers(root: Path) -> list[Path]:
    # Some build folders hold a copy of the source.
    folders = [folder for pattern in ("*/include", "*/*/include") for folder in root.glob(pattern)
               if not folder.relative_to(root).parts[0].startswith("build")]
    public = [header for folder in folders for header in folder.glob("stalemate/*.hpp")]
    names = {name for header in public for name in EXPORT.findall(header.read_text())}
    return [folder / name for folder in folders for name in sorted(names) if (folder / name).exists()]


def declared_names(headers: list[Path]) -> set[str]:
    """Each as NAME, or as CLASS::NAME for a public member."""
    # This ctags would take `co_return` for a type.
    listing = subprocess.check_output(
        ["ctags-universal", "--output-format=json", "--fields=+a", "--kinds-c++=+p-n",
         "--extras=-{anonymous}", "-Dco_return=return", "-f", "-", *headers], text=True)
    tags = [json.loads(line) for line in listing.splitlines()]
    public = [tag for tag in tags if tag.get("access", "public") == "public"]
    hidden = {"detail"} | {tag["name"] for tag in tags if tag not in public and tag["kind"] in ("class", "struct")}
    names = set()
    for tag in public:
        name, scope = tag["name"], tag.get("scope", "").split("::")
        # Namespaces and functions are in lower case, and classes are not.
        classes = list(dropwhile(lambda part: not part[:1].isupper(), scope))
        is_local = any(part.islower() for part in classes)
        is_special = name.startswith(("operator", "~")) or name in (scope[-1], *IN_EVERY_REQUEST)
        is_later_body = classes and tag["kind"] == "function" and "access" not in tag
        if not (is_local or is_special or is_later_body or hidden.intersection(scope)):
            names.add("::".join([*classes, name]))
    return names


def names_by_section(root: Path) -> list[set[str]]:
    """The words in each section's heading and in its code."""
    sections = []
    for page in (page for pattern in PAGES for page in root.glob(f"docs/{pattern}")):
        for section in re.split(r"^#+ ", page.read_text(), flags=re.MULTILINE):
            heading = section.partition("\n")[0]
            sections.append(set(re.findall(r"\w+", " ".join([heading, *CODE.findall(section)]))))
    return sections


def problems_in(root: Path) -> list[str]:
    headers = exported_headers(root)
    if not headers:
        return ["no public header exports anything"]
    names = declared_names(headers)
    for source in root.glob("examples/**/*.[ch]pp"):
        if "build" not in source.relative_to(root).parts:
            names.update(QUALIFIED.findall(source.read_text()))
    sections = names_by_section(root)
    missing = {name for name in names if not any(set(name.split("::")) <= words for words in sections)}

    internal = set(re.sub(r"#.*", "", (root / "tests/docs/internal-names.txt").read_text()).split())
    unlisted = [name for name in sorted(missing) if not any(f"{name}::".startswith(f"{each}::") for each in internal)]
    return [f"{name} is neither in the reference nor in tests/docs/internal-names.txt" for name in unlisted] + \
           [f"{name} is in tests/docs/internal-names.txt, but no header has it" for name in sorted(internal - names)]


if __name__ == "__main__":
    problems = problems_in(Path(sys.argv[1]))
    print("\n".join(problems) or "The reference has every public name.")
    sys.exit(1 if problems else 0)
