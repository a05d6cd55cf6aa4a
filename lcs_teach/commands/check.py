"""`lcs-teach check`: run handed-in notebooks and write a table of the exercises passed."""

import csv
import glob
import re
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

from lcs_teach.commands import chapters
from lcs_teach.commands.compile import compile_once
from lcs_teach.commands.kernel import run_cells
from lcs_teach.course.exercises import RESULT


@dataclass
class Chapter:
    """What identifies a shipped chapter, whatever its file is called, and what it asks."""

    prose: set[str]
    exercises: list[str]


@dataclass
class Marks:
    """One row of the table."""

    notebook: Path
    run: str
    errors: int = 0
    statuses: dict[str, str] = field(default_factory=dict)

    @property
    def passed(self) -> int:
        return list(self.statuses.values()).count("passed")


def run(notebooks: list[str], output: Path, timeout: float) -> int:
    paths = _find(notebooks)
    course = _course()
    if output.exists():
        raise FileExistsError(f"{output} already exists. Name a new file with --output.")
    print(
        "This runs the students' code with your permissions, in no sandbox.\n"
        "The solutions are public, so a pass shows that an answer works, not who wrote it."
    )
    compile_once()
    rows: list[Marks] = []
    with output.open("x", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        try:
            for path in paths:
                row = _mark(path, course, timeout)
                rows.append(row)
                print(f"{str(path)!r}: {row.passed} of {len(row.statuses)} passed; {row.run}")
        finally:  # Ctrl+C keeps the rows so far.
            _write_table(rows, file)
            print(f"Wrote {output}, with {len(rows)} of {len(paths)} notebooks.")
    return 0


def _find(names: list[str]) -> list[Path]:
    """Expand folders, and the wildcards that a Windows shell leaves to us."""
    paths: list[Path] = []
    for name in names:
        for path in map(Path, [name] if Path(name).exists() else sorted(glob.glob(name)) or [name]):
            inside = (p for p in path.rglob("*.ipynb") if ".ipynb_checkpoints" not in p.parts)
            paths += sorted(inside) if path.is_dir() else [path]
    if not any(path.exists() for path in paths):
        raise FileNotFoundError(f"Found no notebook at {', '.join(names)}.")
    return list(dict.fromkeys(paths))


def _course() -> list[Chapter]:
    course = []
    for notebook in map(chapters.read, chapters.shipped()):
        results = (_result(output["data"]) for output in chapters.displays(notebook))
        exercises = [exercise for result in results for exercise in result]
        course.append(Chapter(set(_sources(notebook, "markdown")), exercises))
    return course


def _sources(notebook: chapters.Notebook, cell_type: str) -> list[str]:
    return [chapters.text(c["source"]) for c in notebook["cells"] if c["cell_type"] == cell_type]


def _result(bundle: Any) -> dict[str, str]:
    """Return {exercise: status} if a check made this display bundle, and otherwise nothing."""
    match bundle.get(RESULT) if isinstance(bundle, dict) else None:
        case {"exercise": str(name), "status": "passed" | "failed" | "untouched" as status}:
            if re.fullmatch(r"\d{1,3}\.\d{1,3}", name):
                return {name: status}
    return {}


def _mark(path: Path, course: list[Chapter], timeout: float) -> Marks:
    try:
        notebook = chapters.read(path)
        cells, prose = _sources(notebook, "code"), set(_sources(notebook, "markdown"))
    except OSError as error:
        return Marks(path, f"not run: {error.strerror}")
    except (ValueError, TypeError, KeyError, RecursionError):
        return Marks(path, "not run: not a notebook")

    marks = Marks(path, "finished")
    try:
        with closing(run_cells(cells, timeout)) as messages:
            for message in messages:
                marks.errors += message["msg_type"] == "error"
                marks.statuses |= _result(message["content"].get("data"))
    except (TimeoutError, ChildProcessError) as error:
        marks.run = str(error)
    except Exception as error:  # Whatever one notebook does, the others are still marked.
        marks.run = f"stopped by {type(error).__name__}"

    # The course says which exercises there are, so deleting a check does not hide it.
    nearest = max(course, key=lambda chapter: len(chapter.prose & prose))
    asked = [
        exercise
        for chapter in course
        if marks.statuses.keys() & chapter.exercises
        or (chapter is nearest and chapter.prose & prose)
        for exercise in chapter.exercises
    ]
    if asked:
        marks.statuses = {name: marks.statuses.get(name, "not run") for name in asked}
    return marks


def _write_table(rows: list[Marks], file: TextIO) -> None:
    names = {name for row in rows for name in row.statuses}
    exercises = sorted(names, key=lambda name: [int(part) for part in name.split(".")])
    table = csv.writer(file)
    table.writerow(
        ["notebook", "run", "cell errors", "passed", "out of"]
        + [f"exercise {name}" for name in exercises]
    )
    for row in rows:
        table.writerow(
            [_as_text(str(row.notebook)), row.run, row.errors, row.passed, len(row.statuses)]
            + [row.statuses.get(name, "") for name in exercises]
        )


def _as_text(name: str) -> str:
    """Keep a spreadsheet from reading a name as a formula, even one that splits rows at `;`."""
    return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])", r"\1'", name)
