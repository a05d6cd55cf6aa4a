"""Settings for `pytest --nbval`, kept out of notebooks/ because readers get that folder."""

import os
from pathlib import Path


def pytest_configure(config):
    if config.getoption("nbval", False):
        os.environ["PYTHONSTARTUP"] = str(Path(__file__).parent / "tools" / "strict_kernel.py")


def pytest_collection_finish(session):
    chapters = [item.path for item in session.items if item.path.suffix == ".ipynb"]
    if chapters:
        from lcs_teach.learners.warm_up import warm_up
        from tools.notebooks import needs_warming

        if needs_warming(chapters):
            warm_up()


def pytest_collectstart(collector):
    # HTML holds pictures, whose bytes vary by machine. Its text/plain twin is still compared.
    if hasattr(collector, "skip_compare"):
        collector.skip_compare += ("text/html",)
