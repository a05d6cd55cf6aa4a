"""The `lcs-teach` command. This file only reads arguments; `lcs_teach.commands` does the work."""

import argparse
import io
import math
import sys
from importlib import import_module
from pathlib import Path

from lcs_teach import __version__

_START_OPTIONS = {"--solutions", "--no-solutions", "--copy-only", "--help", "-h"}


def main(argv: list[str] | None = None) -> int:
    """Run one command and return its exit status."""
    argv = sys.argv[1:] if argv is None else argv
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A file's name may hold letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        if argv[:1] == ["reproduce"]:
            return import_module("lcs_teach.commands.reproduce").main(argv[1:])
        options = vars(_parse(argv))
        return import_module(f"lcs_teach.commands.{options.pop('command')}").run(**options)
    except (OSError, ValueError) as error:
        print(f"lcs-teach: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nStopped.", file=sys.stderr)
        return 130


def _parse(argv: list[str]) -> argparse.Namespace:
    if argv[:1] != ["start"]:
        return _parser().parse_args(argv or ["--help"])
    # From the first option that is not ours, plain words are JupyterLab's: `--port 9000`.
    ours: list[str] = []
    theirs: list[str] = []
    for word in argv:
        is_ours = word in _START_OPTIONS or not (theirs or word.startswith("-"))
        (ours if is_ours else theirs).append(word)
    lab_arguments = theirs[1:] if theirs[:1] == ["--"] else theirs
    return _parser().parse_args(ours, argparse.Namespace(lab_arguments=lab_arguments))


def _seconds(text: str) -> float:
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a positive number of seconds, not {text!r}")


def _folder(text: str) -> Path:
    return Path(text).expanduser()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="lcs-teach",
        description="A course, from a coin toss to Bayesian learning classifier systems.",
    )
    parser.add_argument("--version", action="version", version=f"lcs-teach {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    start = commands.add_parser(
        "start",
        help="copy the chapters to a working folder and open them in JupyterLab",
        description="Copy the chapters to a working folder, never over a file that you changed, "
        "and open them in JupyterLab.",
        epilog="Further options go to JupyterLab, such as --port 9000 or --no-browser. "
        "Put FOLDER before them.",
    )
    start.add_argument(
        "folder", nargs="?", type=_folder, metavar="FOLDER", help="default: lcs-course"
    )
    start.add_argument(
        "--solutions",
        action=argparse.BooleanOptionalAction,
        help="with the worked solutions, or with checks and hints only; the folder remembers",
    )
    start.add_argument("--copy-only", action="store_true", help="do not compile or open anything")

    check = commands.add_parser(
        "check",
        help="run handed-in notebooks and write a table of the exercises passed",
        description="Run handed-in notebooks and write a table of the exercises passed. "
        "This runs the students' code with your permissions. The solutions are public.",
    )
    check.add_argument("notebooks", nargs="+", metavar="NOTEBOOK", help="a notebook or a folder")
    check.add_argument(
        "-o", "--output", type=_folder, default="marks.csv", help="a new file; default: marks.csv"
    )
    check.add_argument(
        "--timeout",
        type=_seconds,
        default=600,
        metavar="SECONDS",
        help="the limit for each whole notebook; default: 600",
    )

    figures = commands.add_parser("figures", help="export every figure and widget picture")
    figures.add_argument(
        "folder",
        nargs="?",
        type=_folder,
        default="lcs-figures",
        metavar="FOLDER",
        help="where to put them; default: lcs-figures",
    )

    commands.add_parser("doctor", help="say why widgets do not appear, and how to fix it")
    commands.add_parser("compile", help="compile the learners now, so that no chapter waits")
    commands.add_parser("reproduce", help="rerun the figures and tables of both papers")
    return parser
