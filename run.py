"""Set up a private environment in .venv, then:

python run.py                  open the course (options go to `lcs-teach start`)
python run.py test [ARGS]      run the tests and every notebook (ARGS go to pytest)
python run.py book             build the static site in build/site
python run.py install          only install, with the tools for the tests and the site
python run.py COMMAND [ARGS]   any `lcs-teach` command: doctor, check, figures, ...
"""

import sys

if sys.version_info < (3, 11):
    sys.exit("The course needs Python 3.11 or later, and this is " + sys.version.split()[0] + ".")

import hashlib
import os
import signal
import subprocess
from pathlib import Path

root = Path(__file__).resolve().parent
venv = root / ".venv"
python = str(venv / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
args = sys.argv[1:]
if args in (["-h"], ["--help"]):
    print(__doc__)
    sys.exit()
if not args or args[0].startswith("-"):
    args = ["start", str(root / "lcs-course")] + args

# The stamp is written only after an install succeeds, and says what was installed and where.
stamp = venv / "installed"
extras = {"test": ["test", "book"], "install": ["test", "book"], "book": ["book"]}.get(args[0], [])
place = hashlib.sha256(bytes(root)).hexdigest()
wanted = [place, hashlib.sha256((root / "pyproject.toml").read_bytes()).hexdigest()] + extras
installed = stamp.read_text("ascii").split() if stamp.exists() and Path(python).exists() else []
if not set(wanted) <= set(installed):
    print("Installing into " + str(venv) + ". This takes a few minutes, once.")
    sys.stdout.flush()
    project = ".[" + ",".join(extras) + "]" if extras else "."
    steps = [[python, "-m", "pip", "install", "--quiet", "--prefer-binary", "-e", project]]
    moved = installed and place not in installed and Path(sys.prefix) != venv
    if moved or not Path(python).exists():
        steps.insert(0, [sys.executable, "-m", "venv", "--clear", str(venv)])
    elif not installed:  # Half made, or made by another tool: keep what is in it.
        steps.insert(0, [python, "-m", "ensurepip"])
    if any(subprocess.call(step, cwd=root) for step in steps):
        sys.exit("The install failed, for the reason above. Mend that and run this command again.")
    stamp.write_text(" ".join(wanted), "ascii")

command = [python, "-m", "lcs_teach"] + args
if args[0] == "install":
    sys.exit()
if args[0] == "book":
    os.chdir(root)
    command = [python, "-m"] + args
if args[0] == "test":  # Compile once, then run two workers of one thread each.
    os.chdir(root)
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
    if subprocess.call([python, "-m", "lcs_teach", "compile"]):
        sys.exit(1)
    command = [python, "-m", "pytest", "-n", "2"] + args[1:]
if os.name != "nt":
    os.execv(python, command)
signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for JupyterLab to answer.
sys.exit(subprocess.call(command))
