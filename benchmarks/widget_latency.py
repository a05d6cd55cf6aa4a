"""Time from a key press to new pixels, for the prior widget and for `ipywidgets.interact`.

Both draw the same plot, at the same size and sharpness, in one notebook in real JupyterLab. They
take turns, so that a busy machine slows both alike, and no setting is visited twice, so that
nothing comes from a cache. The clock is the browser's: it starts at the key's event, and stops in
the first animation frame after the new image is decoded.

`interact` is also timed at matplotlib's usual sharpness, which has a quarter of our pixels.
"""

import statistics
import sys
from pathlib import Path

import nbformat

from benchmarks.tools import show

sys.path.append(str(Path(__file__).resolve().parents[1] / "tests"))

from browser.lab import jupyterlab

OURS = """\
from lcs_teach.course.chapters.ch01_coin import widgets

widgets.prior()
"""

THEIRS = """\
import matplotlib.pyplot as plt
from ipywidgets import FloatSlider, interact

import lcs_teach as lcs


@interact(alpha=FloatSlider(2, min=0.5, max=30, step=0.5))
def plot(alpha):
    _, ax = plt.subplots(figsize=(7.2, 3.3), dpi={dpi})
    widgets.prior_axes(ax)
    widgets.prior_curves(ax, lcs.Beta(alpha, 2), 8, 10)
    plt.show()
"""

CELLS = {
    "The prior widget": OURS,
    "`interact`, the same picture": THEIRS.format(dpi=200),
    "`interact`, a quarter of the pixels": THEIRS.format(dpi=100),
}
WARM_UP, PRESSES = 3, 30  # The slider has room for 50 timed presses.

WATCH = """cell => {
    const image = () => cell.querySelector('.jp-OutputArea img');
    const before = image().src;
    let start;
    addEventListener('keydown', event => start = event.timeStamp, {capture: true, once: true});
    window.latency = new Promise(resolve => {
        const observer = new MutationObserver(async () => {
            if (!image() || image().src === before) return;
            observer.disconnect();
            await image().decode();
            requestAnimationFrame(() => resolve(performance.now() - start));
        });
        observer.observe(cell, {subtree: true, childList: true, attributeFilter: ['src']});
    });
}"""


def measure() -> dict[str, float]:
    """The median milliseconds of each."""
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, CELLS.values())))
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    times: dict[str, list[float]] = {name: [] for name in CELLS}
    with jupyterlab(height=900) as lab:
        nbformat.write(notebook, lab.folder / "latency.ipynb")
        lab.open("latency.ipynb")
        lab.run_all()
        cells = lab.page.locator(".jp-CodeCell").all()[: len(CELLS)]
        for _ in range(WARM_UP + PRESSES):
            for name, cell in zip(CELLS, cells, strict=True):
                cell.locator(".jp-OutputArea img").scroll_into_view_if_needed()
                cell.locator(".noUi-handle").first.focus()
                lab.page.wait_for_timeout(250)
                cell.evaluate(WATCH)
                lab.page.keyboard.press("ArrowRight")
                times[name].append(lab.page.evaluate("window.latency"))
    return {name: statistics.median(values[WARM_UP:]) for name, values in times.items()}


def main() -> None:
    medians = measure()
    ours = medians["The prior widget"]
    show(
        ["Key press to new pixels", "Milliseconds", "Times the widget's"],
        [(name, ms, ms / ours) for name, ms in medians.items()],
    )
