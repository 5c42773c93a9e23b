"""Checks reports as a browser and Graphviz see them. Usage: check_pages.py PROGRAM [FOLDER]"""

import json
import subprocess
import sys
import tempfile
import unittest
import urllib.parse
import xml.etree.ElementTree as xml
from pathlib import Path

from browser import Browser

PROGRAM = Path(sys.argv[1]).resolve()
KEPT = Path(sys.argv[2]).resolve() if len(sys.argv) > 2 else None
SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios"
AWKWARD_NAMES = ["</script><b>", "a\"b'c", "]]>", "$(id)", "../x", "é名", "a\\lb&amp;"]

# The lowest contrast ratio, by the WCAG formula, of any text against the page or a card.
LOWEST_CONTRAST = """(() => {
  const luminance = colour => colour.match(/[\\d.]+/g).slice(0, 3).map(part => part / 255)
    .map(part => part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4)
    .reduce((sum, part, index) => sum + part * [0.2126, 0.7152, 0.0722][index], 0);
  const behind = element => {
    const colour = getComputedStyle(element).backgroundColor;
    return colour === 'rgba(0, 0, 0, 0)' ? behind(element.parentElement) : colour;
  };
  return Math.min(...[...document.querySelectorAll('body *:not(svg, svg *)')]
    .filter(element => element.textContent.trim())
    .map(element => {
      const pair = [luminance(getComputedStyle(element).color), luminance(behind(element))];
      return (Math.max(...pair) + 0.05) / (Math.min(...pair) + 0.05);
    }));
})()"""

CUT_OFF_LABELS = """[...document.querySelectorAll('svg text')].filter(text => {
  const box = text.getBoundingClientRect(), frame = text.ownerSVGElement.getBoundingClientRect();
  return box.left < frame.left - 1 || box.right > frame.right + 1 || box.bottom > frame.bottom + 1;
}).map(text => text.textContent)"""


def awkward_scenario(name):
    """Has the name as its own, as a record's, and as a process's. It breaks an invariant."""
    agent = name.replace("/", "")
    job = {"job": name, "min-healthy": "1s", "deadline": "8s", "checks": [{"name": name}]}
    return {
        "version": 1,
        "name": name,
        "about": name,
        "defects": ["health-missing-checks-pass"],
        "world": {"clusters": {"dc1": {"agents": [agent]}}},
        "steps": [{"slow-check-registration": {"agent": agent, "delay": "5s"}}, {"run-job": job}],
    }


class Pages(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = KEPT or Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        inputs = cls.folder / "inputs"
        inputs.mkdir(parents=True)
        for index, name in enumerate(AWKWARD_NAMES):
            (inputs / f"{index}.json").write_text(json.dumps(awkward_scenario(name)))
        defects = ["--defect", "revision-duplicate-on-stale-cache"]
        defects += ["--defect", "cleanup-from-current-spec", "--defect", "peer-nodes-keyed-by-id"]
        cls.stalemate(1, "fuzz", *defects, "--runs", "1500", "--seed", "1", "--out", "campaign")
        cls.stalemate(0, "fuzz", "--runs", "50", "--seed", "1", "--out", "clean")
        cls.stalemate(1, "run", SCENARIOS, *defects[:2], "--out", "regression")
        cls.stalemate(1, "run", inputs, "--out", "awkward")
        cls.browser = Browser()
        cls.addClassCleanup(cls.browser.close)

    @classmethod
    def stalemate(cls, status, *words):
        done = subprocess.run(
            [PROGRAM.name, *words], executable=PROGRAM, cwd=cls.folder, capture_output=True
        )
        assert done.returncode == status, done.stderr.decode()

    def count(self, selector):
        return self.browser.evaluate(f"document.querySelectorAll({json.dumps(selector)}).length")

    def texts(self, selector):
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.browser.evaluate(f"{found}.map(element => element.textContent)")

    def test_every_page_stands_alone_and_is_readable(self):
        pages = sorted(self.folder.rglob("*.html"))
        self.assertGreater(len(pages), 12)
        for page in pages:
            with self.subTest(page=page):
                requests, complaints = self.browser.visit(page)
                self.assertEqual(requests, [page.as_uri()])
                self.assertEqual(complaints, [])
                for address in self.browser.evaluate("[...document.links].map(link => link.href)"):
                    target = urllib.parse.unquote(urllib.parse.urlparse(address).path)
                    self.assertTrue(Path(target).is_file(), address)
                self.check_looks(page)

    def check_looks(self, page):
        papers = set()
        for scheme, width in (("dark", 380), ("light", 1200), ("dark", 1200)):
            self.browser.look_like(scheme, width)
            papers.add(self.browser.evaluate("getComputedStyle(document.body).backgroundColor"))
            self.assertGreaterEqual(self.browser.evaluate(LOWEST_CONTRAST), 4.5)
            self.assertLessEqual(
                self.browser.evaluate("document.documentElement.scrollWidth"), width
            )
            self.assertEqual(self.browser.evaluate(CUT_OFF_LABELS), [])
            if KEPT:
                self.browser.screenshot(page.with_suffix(f".{scheme}-{width}.png"))
        self.assertEqual(len(papers), 2)

    def test_a_campaign_page_has_its_findings_and_its_coverage(self):
        summary = json.loads((self.folder / "campaign/summary.json").read_text())
        self.browser.visit(self.folder / "campaign/index.html")
        self.assertEqual(self.count("article"), len(summary["findings"]))
        self.assertEqual(self.count("svg .curve"), 1)
        self.assertGreater(self.count("svg circle"), 0)
        self.assertLessEqual(set(summary["probes"]["missed"]), set(self.texts(".badge")))

    def test_a_finding_page_draws_its_story(self):
        (page,) = (self.folder / "regression/findings").glob("*revision-stale-cache.html")
        self.browser.visit(page)
        self.assertEqual(self.count("svg circle"), self.count(".story tr"))
        self.assertEqual(self.texts("svg .band-name"), ["stale-cache"])
        self.assertIn("statefulset-controller", self.texts("svg .name"))
        self.assertEqual(self.count("svg circle.harm"), 1)
        self.assertIn("answer to get StatefulSet default/web: ok", self.texts("svg .message"))
        self.browser.look_like("light", 400)
        sideways = "[...document.querySelectorAll('.scrolls')].filter(box => box.scrollWidth > box.clientWidth)"
        self.assertEqual(self.browser.evaluate(sideways + ".length"), 0)
        self.assertGreater(self.browser.evaluate("document.querySelector('.path').getTotalLength()"), 0)

    def test_awkward_names_stay_text(self):
        for index, name in enumerate(AWKWARD_NAMES):
            with self.subTest(name=name):
                (page,) = (self.folder / "awkward/findings").glob(f"{index + 1}-*.html")
                self.browser.visit(page)
                self.assertEqual(self.count("script, b"), 0)
                self.assertIn(f"polls default/{name}#1", "".join(self.texts(".story td")))
                self.assertIn(f"dc1/{name.replace('/', '')}-client", self.texts("svg .name"))
                drawing = subprocess.run(
                    ["dot", "-Tsvg", page.with_suffix(".dot")], capture_output=True, check=True
                )
                self.assertEqual(drawing.stderr, b"")
                self.assertIn(f"default/{name}#1", "".join(xml.fromstring(drawing.stdout).itertext()))
        self.browser.visit(self.folder / "awkward/index.html")
        self.assertEqual(self.texts("article a"), AWKWARD_NAMES)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
