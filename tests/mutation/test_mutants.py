"""The parts of scripts/mutants and scripts/draw-mutants that need no build."""

import hashlib
import json
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "scripts"))

from mutation import corpus  # noqa: E402
from mutation.operators import changes_to  # noqa: E402

SOUND = (ROOT / "corpus/mutants/pod-delete-without-uid.patch").read_bytes()


def changed(*lines):
    return [change.text for change in changes_to(list(lines))]


class Operators(unittest.TestCase):
    def test_only_the_condition_is_negated(self):
        self.assertEqual(changed('if (auto x = f(";"); !x) return x;'),
                         ['if (auto x = f(";"); !(!x)) return x;'])

    def test_a_call_is_dropped_and_its_condition_kept(self):
        self.assertIn("  if (a(b)) {}", changed("  if (a(b)) queue_.add(key);"))

    def test_each_field_of_a_key_is_left_out_in_turn(self):
        self.assertEqual(changed("return table.find({ns, f(a, b)});"),
                         ["return table.find({{}, f(a, b)});", "return table.find({ns, {}});"])

    def test_reports_comments_and_continued_statements_are_left_alone(self):
        self.assertEqual(changed("if (a) process_.reach(probe::x);", "// if (a) b();", "x =", "  f(y);"), [])


class Patches(unittest.TestCase):
    def setUp(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        self.patch = Path(folder) / "a mistake.patch"

    def run_on(self, text, mode):
        self.patch.write_bytes(text)
        done = subprocess.run([ROOT / "scripts/mutants", mode, "--json", self.patch.name],
                              cwd=self.patch.parent, capture_output=True, text=True)
        return done.returncode, json.loads(done.stdout)["mutants"][0]

    def test_one_saved_on_windows_applies_from_any_folder(self):
        status, result = self.run_on(b"\xef\xbb\xbf" + SOUND.replace(b"\n", b"\r\n"), "--check")
        self.assertEqual((status, result["error"]), (0, None))

    def test_one_that_does_not_apply_is_an_error_and_no_miss(self):
        for text in (SOUND.replace(b"final_delete", b"something_else"), b"no patch at all\n"):
            status, result = self.run_on(text, "--refresh")
            self.assertEqual((status, result["found"]), (2, None))
            self.assertIn("does not apply", result["error"])
            self.assertEqual(self.patch.read_bytes(), text)

    def test_a_refresh_keeps_the_heading_and_mends_the_line_numbers(self):
        status, _ = self.run_on(SOUND.replace(b"@@ -", b"@@ -1", 1), "--refresh")
        refreshed = self.patch.read_bytes()
        self.assertEqual(status, 0)
        self.assertTrue(refreshed.startswith(SOUND[: SOUND.index(b"diff --git")]))
        self.assertRegex(refreshed, rb"@@ -(\d+),\d+ \+\1,")


class Sets(unittest.TestCase):
    def test_a_campaign_takes_neither_set_unless_it_is_named(self):
        self.assertEqual({patch.parent for patch in corpus.patches_at([], every_set=False)}, {corpus.FOLDER})
        named = corpus.patches_at([corpus.HELD_OUT], every_set=False)
        self.assertEqual({patch.parent for patch in named}, {corpus.HELD_OUT})

    def test_a_check_takes_every_patch(self):
        done = subprocess.run([ROOT / "scripts/mutants", "--check", "--json"], capture_output=True, text=True)
        checked = {Path(result["patch"]) for result in json.loads(done.stdout)["mutants"]}
        self.assertEqual(checked, set(corpus.FOLDER.rglob("*.patch")))

    def test_each_patch_of_the_two_sets_has_a_witness(self):
        for patch in corpus.patches_at([corpus.WORKING, corpus.HELD_OUT], every_set=False):
            self.assertTrue(patch.with_suffix(".yaml").is_file(), patch)

    def test_the_sets_alternate_in_the_order_of_their_names_hashes(self):
        def digest(name):
            return hashlib.sha256(name.encode()).hexdigest()

        folders = {digest(patch.stem): corpus.WORKING for patch in corpus.WORKING.glob("*.patch")}
        for patch in corpus.HELD_OUT.glob("*.patch"):
            hashed = digest(patch.read_text().splitlines()[0].removeprefix("Name: "))
            self.assertEqual(patch.stem, hashed[:8])
            folders[hashed] = corpus.HELD_OUT
        self.assertEqual([folders[key] for key in sorted(folders)], [corpus.WORKING, corpus.HELD_OUT] * 10)


if __name__ == "__main__":
    unittest.main()
