"""Shows that the checks of scripts/check-docs can fail."""

import subprocess
import tempfile
import unittest
from pathlib import Path

from check_reference import problems_in

CHECK_DOCS = Path(__file__).resolve().parents[2] / "scripts/check-docs"


class InScratchFolder(unittest.TestCase):
    def setUp(self) -> None:
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def write(self, name: str, text: str) -> None:
        (self.root / name).parent.mkdir(parents=True, exist_ok=True)
        (self.root / name).write_text(text)


class Links(InScratchFolder):
    def passes_with(self, link: str) -> bool:
        self.write("docs/page.md", "# The `run` command\n")
        self.write("README.md", f"[A link]({link})\n")
        return subprocess.run([CHECK_DOCS, self.root], capture_output=True).returncode == 0

    def test_only_a_page_and_an_anchor_that_exist_pass(self) -> None:
        self.assertTrue(self.passes_with("docs/page.md#the-run-command"))
        self.assertFalse(self.passes_with("docs/page.md#the-fuzz-command"))
        self.assertFalse(self.passes_with("docs/other.md"))

    def test_a_folder_with_no_page_fails(self) -> None:
        self.assertNotEqual(subprocess.run([CHECK_DOCS, self.root], capture_output=True).returncode, 0)


class Reference(InScratchFolder):
    def faulty_names(self, page: str, internal: str = "", example: str = "") -> list[str]:
        self.write("core/include/stalemate/ports.hpp", '#include "stalemate/a/clock.hpp"  // IWYU pragma: export\n')
        self.write("core/include/stalemate/a/clock.hpp",
                   "namespace stalemate { class Clock { public: int now(); private: int ticks_; }; }\n")
        self.write("docs/library.md", page)
        self.write("tests/docs/internal-names.txt", internal)
        self.write("examples/one/main.cpp", example)
        return [problem.split()[0] for problem in problems_in(self.root)]

    def test_a_member_must_stand_with_its_class(self) -> None:
        self.assertEqual(self.faulty_names("# Clock\n`now()`"), [])
        self.assertEqual(self.faulty_names("# Clock\nIt is now.\n# Timer\n`now()`"), ["Clock::now"])

    def test_an_internal_name_is_excused_while_it_exists(self) -> None:
        self.assertEqual(self.faulty_names("# Clock\n", internal="Clock::now Clock::then"), ["Clock::then"])

    def test_what_an_example_uses_is_public(self) -> None:
        self.assertEqual(self.faulty_names("# Clock\n`now()`", example="stalemate::sim::Dial dial;"), ["Dial"])


if __name__ == "__main__":
    unittest.main()
