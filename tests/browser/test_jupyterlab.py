"""Chapter 01 in real JupyterLab, used as a reader uses it."""

import time

import pytest
from browser.lab import jupyterlab
from course import chapters
from playwright.sync_api import expect

pytestmark = pytest.mark.browser

(CHAPTER,) = [path for path in chapters.PATHS if path.name.startswith("01")]
PATIENCE = 30_000  # milliseconds


@pytest.fixture(scope="module")
def lab():
    with jupyterlab(height=900) as lab:
        lab.open(CHAPTER)
        lab.run_all()
        yield lab


def looks_once(lab, widget, condition):
    """A widget's fingerprint, as soon as it meets the condition."""
    deadline = time.monotonic() + PATIENCE / 1000
    while not condition(looks := lab.looks(widget)):
        assert time.monotonic() < deadline, "The picture did not change as it should."
        lab.page.wait_for_timeout(50)
    return looks


def test_the_chapter_runs_and_its_widgets_appear(lab):
    assert lab.errors() == []
    assert len(lab.widgets()) == len(chapters.widget_makers(CHAPTER))


def test_a_slider_moved_by_keyboard_changes_its_own_picture_and_reset_restores_it(lab):
    prior, coin = lab.widgets()
    expect(prior.get_by_role("img", name="A Beta prior")).to_be_visible(timeout=PATIENCE)
    before, other = lab.looks(prior), lab.looks(coin)
    prior.get_by_role("slider").first.press("ArrowRight")
    looks_once(lab, prior, lambda looks: looks != before)
    expect(prior.get_by_role("img", name="posterior mean: 0.7241")).to_be_visible(timeout=PATIENCE)
    assert lab.looks(coin) == other
    prior.get_by_role("button", name="Reset").press("Space")
    looks_once(lab, prior, lambda looks: looks == before)


@pytest.mark.parametrize("name", ["Hint", "Solution"])
def test_hints_and_solutions_are_folded_until_asked_for(lab, name):
    fold = lab.page.locator(".jp-RenderedMarkdown details", has_text=name).first
    words = fold.locator("p").first
    expect(words).to_be_hidden()
    fold.locator("summary").click()
    expect(words).to_be_visible()
    fold.locator("summary").click()
    expect(words).to_be_hidden()


def test_a_saved_notebook_reopens_with_stills_and_not_model_not_found(lab):
    """Last, since it ends the kernel."""
    lab.command("docmanager:save")
    saved = chapters.read(lab.folder / CHAPTER.name)
    assert "version" in saved.metadata.language_info  # so this is JupyterLab's copy, and not ours
    lab.shut_down_kernel()
    lab.open(CHAPTER)
    stills = lab.page.locator(".jp-OutputArea-output", has_text="This is a still of a widget")
    expect(stills).to_have_count(len(chapters.widget_makers(CHAPTER)), timeout=PATIENCE)
    for still in stills.all():
        assert still.locator("img").evaluate("image => image.decode().then(() => image.width)") > 0
    expect(lab.page.get_by_text("model not found")).to_have_count(0)
