"""Each chapter as it reads without a kernel."""

import ast
import base64
import re
from html import escape

import pytest
from course import chapters

from lcs_teach.course.exercises import RESULT
from lcs_teach.course.saving import WIDGET_VIEW

LAST = 15


@pytest.fixture(params=chapters.PATHS, ids=chapters.short_name)
def path(request):
    return request.param


def code_cells(path):
    return [cell for cell in chapters.read(path).cells if cell.cell_type == "code"]


def outputs(path):
    return [output for cell in code_cells(path) for output in cell.outputs]


def test_was_run_from_top_to_bottom_without_errors_or_warnings(path):
    counts = [cell.execution_count for cell in code_cells(path)]
    assert counts == list(range(1, len(counts) + 1))
    for output in outputs(path):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"


def test_every_figure_shows_with_alt_text_and_key_numbers(path):
    figures = [output for output in outputs(path) if "image/png" in output.get("data", {})]
    assert figures
    for figure in figures:
        alt = figure.metadata["image/png"]["alt"]
        assert len(alt) > 20
        assert f'<img alt="{escape(alt)}"' in figure.data["text/html"]
        assert re.search(rf"{re.escape(alt)}\n.+: ", figure.data["text/plain"])
        assert len(base64.b64decode(figure.data["image/png"])) < 100_000, alt
    for output in outputs(path):
        shown = output.get("data", {}).get("text/plain", "")
        assert not shown.startswith(("<Figure", "Picture(", "(Picture(", "(Html("))


def test_a_still_stands_in_for_each_widget_and_says_how_to_make_it_appear(path):
    assert "widgets" not in chapters.read(path).metadata
    assert not any(WIDGET_VIEW in output.get("data", {}) for output in outputs(path))
    stills = [output for output in outputs(path) if "lcs_teach" in output.get("metadata", {})]
    assert len(stills) == len(chapters.widget_makers(path))
    for still in stills:
        assert "Run the cell in JupyterLab" in still.data["text/html"]


def test_exercises_are_stored_untouched(path):
    for cell in code_cells(path):
        if chapters.tagged(cell, "check"):
            assert [output.data[RESULT]["status"] for output in cell.outputs] == ["untouched"]


def test_links_to_the_previous_chapter_the_next_and_the_reference(path):
    cells, number = chapters.read(path).cells, int(path.name[:2])
    neighbours = [f"{n:02}-" for n in (number - 1, number + 1) if 0 <= n <= LAST]
    assert cells[0].source.startswith(f"# {number:02} · ")
    for cell in (cells[0], cells[-1]):
        links = re.findall(r"\]\(([\w-]+\.ipynb)", cell.source)
        for start in [*neighbours, "reference"]:
            assert any(link.startswith(start) for link in links), start


def test_no_shell_commands_or_magics_to_fail_on_windows(path):
    for cell in code_cells(path):
        ast.parse(cell.source)  # "!ls" and "%cd" are not Python
        assert not re.search(r"subprocess|os\.system|os\.popen|get_ipython", cell.source)


def test_a_moved_notebook_needs_no_helpers_beside_it(path):
    assert not list(path.parent.glob("*.py"))
    for cell in code_cells(path):
        assert not re.search(r"sys\.path|chdir|[\"']\.\./", cell.source)
