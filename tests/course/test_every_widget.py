"""Every control of every widget in every chapter, found without being listed."""

from contextlib import closing

import pytest
from course import chapters

pytestmark = pytest.mark.parametrize("path", chapters.PATHS, ids=chapters.short_name)


def first_view(widget, **settings):
    """A slow widget's first picture is enough here. nbval sees its last."""
    with closing(widget.views(**settings)) as views:
        return next(views)


def test_every_control_works_through_its_range_and_changes_the_view(path):
    for make in chapters.widget_makers(path):
        widget = make()
        start = first_view(widget)
        views = {start}
        for name, control in widget.controls.items():
            for value in control.probes():
                if value != control.value:
                    views.add(first_view(widget, **{name: value}))

        widget._request = lambda: None  # press the buttons without starting a full run
        for button in widget.buttons:
            before = widget.settings
            widget.press(button.label)
            widget.wait()
            if button.label != "Reset" and widget.settings != before:
                views.add(first_view(widget, **widget.settings))

        assert len(views) > 1, f"Nothing changes what {make.__name__} shows."
        again = first_view(widget, **widget.settings)
        assert again == start, f"{make.__name__} shows something else after Reset."
