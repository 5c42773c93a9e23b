"""The lasting clone that patches are applied to and built in. The checkout is never touched."""

import fcntl
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORES = int(os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0)))
LINES_OF_OUTPUT_KEPT = 20


class Failure(Exception):
    """Something could not be applied, built or run. It is never a miss."""


def say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def complaint(what: str, output: str) -> Failure:
    lines = output.strip().splitlines()
    errors = [line for line in lines if "error" in line and not line.startswith("env ")]
    return Failure("\n  ".join([what, *(errors or lines)[:LINES_OF_OUTPUT_KEPT]]))


class Scratch:
    """Holds the checkout as it is now, uncommitted work included, and at most one patch."""

    def __init__(self, folder: Path = ROOT / "build-mutants") -> None:
        self.folder = folder
        self.build_folder = folder / "build"
        (folder / ".git").mkdir(parents=True, exist_ok=True)
        # The system lets go of it however this program ends.
        self._lock = open(folder / ".git/mutants.lock", "w")
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"Waiting for another run to finish with {folder}")
            fcntl.flock(self._lock, fcntl.LOCK_EX)
        self._copy_checkout()

    def git(self, *arguments: str, text: bytes = b"", index: str = "index") -> bytes:
        # A user's settings must change neither how patches apply nor how they are written.
        settings = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        settings |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_DIR": str(self.folder / ".git"),
                     "GIT_INDEX_FILE": str(self.folder / ".git" / index),
                     "GIT_WORK_TREE": str(self.folder)}
        done = subprocess.run(["git", *arguments], cwd=self.folder, env=settings, input=text,
                              capture_output=True)
        if done.returncode != 0:
            raise Failure(done.stderr.decode(errors="replace").strip().replace("\n", "\n  "))
        return done.stdout

    def _copy_checkout(self) -> None:
        for lock in ("index.lock", "checkout-index.lock"):
            (self.folder / ".git" / lock).unlink(missing_ok=True)
        self.git("init", "--quiet")
        # A three-way merge needs the files that a patch was made from, so borrow the history.
        objects = subprocess.run(["git", "rev-parse", "--path-format=absolute", "--git-path", "objects"],
                                 cwd=ROOT, capture_output=True)
        (self.folder / ".git/objects/info/alternates").write_bytes(objects.stdout)
        (self.folder / ".git/checkout-index").unlink(missing_ok=True)
        self.git("--work-tree", str(ROOT), "-C", str(ROOT), "add", "--all", index="checkout-index")
        self._tree = self.git("write-tree", index="checkout-index").decode().strip()
        self.reset()

    def reset(self) -> None:
        """Rewrites only the files that differ, so that only those are compiled again."""
        self.git("read-tree", "--reset", "-u", self._tree)

    def apply(self, patch: Path) -> None:
        self.reset()
        try:
            text = patch.read_bytes()
        except OSError as error:
            raise Failure(f"cannot read it: {error.strerror}") from error
        # An editor on Windows may have saved it; our sources have no carriage returns.
        text = text.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        try:
            self.git("apply", "--3way", "-", text=text if text.endswith(b"\n") else text + b"\n")
        except Failure as failure:
            raise Failure(f"it does not apply:\n  {failure}") from failure
        if not self.diff():
            raise Failure("it changes nothing")

    def diff(self) -> bytes:
        return self.git("diff", "--full-index", self._tree)

    def configure(self) -> None:
        if (self.build_folder / "build.ninja").exists():
            return
        say(f"The first build in {self.folder} takes a few minutes.")
        self._build_step("cmake", "-S", str(self.folder), "-B", str(self.build_folder), "-G", "Ninja",
                         "-DSTALEMATE_TESTS=OFF")

    def build(self, copy: Path, jobs: int = CORES) -> Path:
        """Copies the program out, so that it can run while the next one is built."""
        self.configure()
        self._build_step("ninja", "-C", str(self.build_folder), f"-j{jobs}", "stalemate")
        shutil.copy(self.build_folder / "bin/stalemate", copy)
        return copy

    def _build_step(self, *command: str) -> None:
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True,
                              errors="replace")
        if done.returncode != 0:
            raise complaint("it does not build:", done.stdout)
