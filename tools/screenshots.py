"""Run a chapter in real JupyterLab, move every control, and photograph the whole page.

Writes page-N.png as the chapter first appears, and widget-N.png after each widget's controls
have moved. Exits with 1 if a cell or a widget showed an error.
"""

import argparse
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from browser.lab import PANEL, jupyterlab  # noqa: E402

CONTROLS = ".noUi-handle, input[type=checkbox], input[type=text], textarea, button"


def photograph(lab, out, theme):
    scroller = lab.page.evaluate_handle(f"{PANEL}.content.outerNode")
    top, number = 0, 1
    while True:
        scroller.evaluate("(node, top) => node.scrollTop = top", top)
        lab.page.wait_for_timeout(300)
        scroller.as_element().screenshot(path=out / f"page-{number}{theme}.png")
        visible, total = scroller.evaluate("node => [node.clientHeight, node.scrollHeight]")
        if top + visible >= total:
            return
        top, number = top + visible - 60, number + 1


def move(control):
    """Change one control from the keyboard, and return its label."""
    kind = control.evaluate("node => node.type ?? 'slider'")
    if kind == "slider":
        now, top = (float(control.get_attribute(f"aria-value{end}")) for end in ("now", "max"))
        control.press("ArrowRight" if now < top else "ArrowLeft")
    elif "mod-active" in (control.get_attribute("class") or ""):
        return None  # the option that is already chosen
    elif kind in ("text", "textarea"):
        control.focus()  # only the widget knows what text is valid, so tests try its examples
        return None
    else:
        control.press("Space")
    return control.evaluate("node => node.closest('.jupyter-widgets').innerText.split('\\n')[0]")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="the start of a chapter's name, such as 01")
    parser.add_argument("out", type=Path, help="the folder for the screenshots")
    parser.add_argument("--dark", action="store_true", help="use the dark theme")
    parser.add_argument("--open", action="store_true", help="unfold hints and solutions")
    arguments = parser.parse_args()
    matches = sorted((ROOT / "notebooks").glob(f"{arguments.name}*"))
    if len(matches) != 1:
        parser.error(f"{arguments.name!r} starts the names of {len(matches)} chapters, not one.")
    arguments.out.mkdir(parents=True, exist_ok=True)
    theme = "-dark" if arguments.dark else ""

    with jupyterlab(dark=arguments.dark, height=2000) as lab:
        lab.open(matches[0])
        lab.run_all()
        if arguments.open:
            lab.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        errors = lab.errors()
        photograph(lab, arguments.out, theme)
        for number, widget in enumerate(lab.widgets(), 1):
            for control in widget.locator(CONTROLS).all()[:-1]:  # the last is Reset
                before = lab.looks(widget)
                label = move(control)
                lab.settle()
                if label and lab.looks(widget) == before:
                    lab.page.wait_for_timeout(2000)
                    if lab.looks(widget) == before:
                        print(f"Widget {number}: moving {label!r} changed nothing.")
                errors += [f"After {label!r}: {e}" for e in lab.errors() if e not in errors]
            widget.screenshot(path=arguments.out / f"widget-{number}{theme}.png")
    print(*sorted(arguments.out.glob(f"*[0-9]{theme}.png")), *errors, sep="\n")
    return int(bool(errors))


if __name__ == "__main__":
    sys.exit(main())
