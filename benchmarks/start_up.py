"""The waits that are not learning, each in a new process and by the wall clock."""

import os
import subprocess
import sys
import tempfile
from statistics import median

from benchmarks.tools import show

WAITS = {
    "`import lcs_teach`": "import lcs_teach",
    "Import and a first BXCS call": "import lcs_teach as lcs; lcs.BXCS().learn(lcs.woods1(), 1)",
    "Import and a first UCS call": (
        "import lcs_teach as lcs; lcs.UCS(n_steps=1).fit([[0], [1]], [0, 1]).predict([[0]])"
    ),
}
COMPILE = "from lcs_teach.learners.warm_up import warm_up; warm_up()"
STOP = """
import signal, threading, lcs_teach as lcs
def stop():
    global start
    start = time.perf_counter()
    signal.raise_signal(signal.SIGINT)
learner = lcs.XCS(population_size=20_000, random_state=0)
learner.learn(lcs.maze4(0.66), 1)
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(2, stop).start()
try:
    learner.learn(lcs.maze4(0.66), 10**7)
except KeyboardInterrupt:
    pass
"""


def wait(code: str, **environment: str) -> float:
    """Seconds from `start`, which the code may move, until it ends."""
    script = f"import time\nstart = time.perf_counter()\n{code}\nprint(time.perf_counter() - start)"
    command = [sys.executable, "-c", script]
    return float(subprocess.check_output(command, env=os.environ | environment))


def main() -> None:
    waits = WAITS | {"Stop, in Maze4 with N = 20,000": STOP}
    rows = [(name, median(wait(code) for _ in range(5))) for name, code in waits.items()]
    with tempfile.TemporaryDirectory() as cold:
        rows.append(("Compiling every learner, once", wait(COMPILE, NUMBA_CACHE_DIR=cold)))
    show(["Wait", "Seconds"], rows)
