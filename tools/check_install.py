"""Check that the course works where people install it. Each check builds a clean environment.

wheel    install a built wheel, start the course, run chapters from the working folder
git      the same from a local git URL, so from what is committed
shared   a read-only install, used by an ordinary user: a second kernel compiles nothing
crowd    ten kernels started at once on a cold cache all finish, and agree
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
NOBODY = 65534

# A notebook's only cell: train each learner, and report what numba compiled meanwhile.
LEARN = """
import json, pathlib
from numba.core import event
with event.install_recorder("numba:compile") as compiled:
    import lcs_teach as lcs
    X, y = lcs.Multiplexer(6).examples()
    results = [lcs.UCS(n_steps=2000, random_state=0).fit(X, y).score(X, y)]
    for learner in (lcs.XCS, lcs.BXCS):
        results.append(learner(random_state=0).learn(lcs.woods1(), n_problems=50).steps.mean())
report = {"compiled": len(compiled.buffer) // 2, "results": results}
pathlib.Path("report.json").write_text(json.dumps(report))
"""


class User:
    """Someone with an empty home folder, who has the course in a clean environment."""

    def __init__(self, scratch: Path, python: str, requirement: str) -> None:
        self.venv, self.home = scratch / "environment", scratch / "home"
        self.bin = self.venv / ("Scripts" if os.name == "nt" else "bin")
        self.identity: dict[str, Any] = {}
        self.home.mkdir()
        subprocess.check_call([python, "-m", "venv", self.venv])
        pip = [str(self.bin / "python"), "-m", "pip", "install", "--quiet", "--prefer-binary"]
        subprocess.check_call([*pip, "--no-compile", requirement], cwd=scratch)

    def start(self, program: str, *arguments: str, **options: Any) -> subprocess.Popen:
        """Start one of the environment's programs, without activating the environment."""
        inherited = ("PYTHON", "JUPYTER", "NUMBA", "XDG", "IPYTHON", "MPL", "VIRTUAL_ENV", "CONDA")
        environment = {k: v for k, v in os.environ.items() if not k.startswith(inherited)}
        for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
            environment[name] = str(self.home)
        environment["JUPYTER_RUNTIME_DIR"] = str(self.home / "runtime")
        options = {"cwd": self.home, "env": environment} | self.identity | options
        return subprocess.Popen([str(self.bin / program), *arguments], **options)

    def run(self, program: str, *arguments: str, **options: Any) -> None:
        """Run a program, and show its output only if it fails."""
        output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = self.start(program, *arguments, **output, **options)
        said = process.communicate()[0].decode(errors="replace")
        require(process.returncode == 0, f"{program} {' '.join(arguments)} failed:\n{said}")

    def learn(self, name: str) -> dict[str, Any]:
        """Train each learner in a new kernel, and return its report."""
        folder = self.home / name
        folder.mkdir()
        folder.chmod(0o777)
        cell = {"cell_type": "code", "source": LEARN, "metadata": {}, "outputs": []}
        cells = [cell | {"execution_count": None}]
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        (folder / "learn.ipynb").write_text(json.dumps(notebook), encoding="utf-8")
        self.run("jupyter-execute", "--startup_timeout=600", "learn.ipynb", cwd=folder)
        return json.loads((folder / "report.json").read_bytes())


def require(holds: object, otherwise: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {otherwise}")


def wheel(scratch: Path) -> str:
    pip = [sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps"]
    subprocess.check_call([*pip, "--wheel-dir", str(scratch), str(ROOT)])
    return str(next(scratch.glob("*.whl")))


@contextmanager
def started(user: User, folder: Path) -> Iterator[dict[str, Any]]:
    """Run `lcs-teach start`, and yield its server's description once it is up."""
    log = user.home / "start.log"
    lab = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    with log.open("wb") as file:
        process = user.start("lcs-teach", "start", str(folder), *lab, stdout=file, stderr=file)
    try:
        deadline = time.monotonic() + 600
        while b"is running at" not in log.read_bytes():
            going = process.poll() is None and time.monotonic() < deadline
            require(going, f"JupyterLab did not start:\n{log.read_text(errors='replace')}")
            time.sleep(0.2)
        yield json.loads(next((user.home / "runtime").glob("jpserver-*.json")).read_bytes())
    finally:
        process.terminate()
        process.wait()


def status(url: str) -> int:
    try:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
            return response.status
    except urllib.error.HTTPError as error:
        return error.code


def check_course(user: User, prefixes: list[str]) -> str:
    folder = user.home / "cours d'été (première année)"
    with started(user, folder) as server:
        first = f"{server['url']}api/contents/{min(folder.glob('*.ipynb')).name}"
        require(status(first) == 403, "the server answers without a token")
        require(status(f"{first}?token={server['token']}") == 200, "the chapter is not served")
        user.run("lcs-teach", "doctor")
    names = []
    for prefix in prefixes:
        found = sorted(path.name for path in folder.glob(f"{prefix}*.ipynb"))
        require(found, f"no chapter starts with {prefix!r}")
        names += found
    for name in names:
        user.run("jupyter-execute", name, cwd=folder)
        print(f"  ran {name}")
    return f"the course starts, and {len(names)} notebooks run"


def check_shared(user: User) -> str:
    require(os.name == "posix", "this check needs Linux or macOS")
    user.run("python", "-m", "compileall", "-q", "-j0", "-x", "test", str(user.venv / "lib"))
    for path in [user.venv, *user.venv.rglob("*")]:
        if not path.is_symlink():
            path.chmod(path.stat().st_mode & ~0o222)
    if os.geteuid() == 0:  # Permissions do not bind root.
        user.home.parent.chmod(0o755)
        os.chown(user.home, NOBODY, NOBODY)
        user.identity = {"user": NOBODY, "group": NOBODY, "extra_groups": []}
    try:
        user.run("python", "-c", "import os, sys; assert not os.access(sys.prefix, os.W_OK)")
    except PermissionError:
        require(False, "an ordinary user cannot run this Python. Name another with --python.")
    user.run("lcs-teach", "start", "--copy-only")
    first, second = user.learn("first"), user.learn("second")
    require(first["compiled"] > 0, "the cache was not cold, so this shows nothing")
    require(second == first | {"compiled": 0}, f"the second kernel gave {second}, after {first}")
    return f"the first kernel compiled {first['compiled']} functions, and the second none"


def check_crowd(user: User) -> str:
    with ThreadPoolExecutor(10) as pool:
        reports = list(pool.map(user.learn, [f"kernel-{n}" for n in range(10)]))
    compilers = sum(report["compiled"] > 0 for report in reports)
    require(compilers, "the cache was not cold, so this shows nothing")
    last = user.learn("afterwards")
    require(all(r["results"] == last["results"] for r in reports), f"they disagree: {reports}")
    require(last["compiled"] == 0, "they left no usable cache")
    return f"ten kernels agree, {compilers} of them compiled, and an eleventh used their cache"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checks", nargs="+", choices=["wheel", "git", "shared", "crowd"])
    parser.add_argument("--chapters", nargs="+", default=[""], metavar="NN", help="default: all")
    parser.add_argument("--python", default=sys.executable, help="the Python to install with")
    options = parser.parse_args()
    for check in options.checks:
        began = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="lcs-teach-") as name:
            scratch = Path(name).resolve()
            requirement = f"git+{ROOT.as_uri()}" if check == "git" else wheel(scratch)
            user = User(scratch, options.python, requirement)
            if check in ("wheel", "git"):
                seen = check_course(user, options.chapters)
            else:
                seen = check_shared(user) if check == "shared" else check_crowd(user)
        print(f"{check}: {seen} ({time.monotonic() - began:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
