"""The frame around a widget, and its controls."""

import gc
import threading
import weakref

import pytest

from lcs_teach.course import (
    Button,
    Choice,
    Hidden,
    LogSlider,
    Slider,
    Steps,
    Widget,
    figure,
    paragraph,
    picture,
)
from lcs_teach.course.widget import CACHE_SIZE


class Slow:
    """A widget that yields twice, and at x = 1 waits between the two until it is let go."""

    def __init__(self):
        self.started, self.finished, self.closed = [], [], []
        self.waiting, self.go = threading.Event(), threading.Event()
        self.widget = Widget(self.draw, x=Slider("Setting", 0, 100, value=0))

    def draw(self, x):
        self.started.append(x)
        try:
            yield paragraph(f"{x} rough")
            if x == 1:
                self.waiting.set()
                assert self.go.wait(60)
            yield paragraph(f"{x} fine")
            self.finished.append(x)
        finally:
            self.closed.append(x)

    def show(self, x):
        self.widget.set(x=x)
        return self.widget.wait()[0].text


def test_a_slow_widget_shows_its_first_view_at_once_and_a_newer_setting_cancels_it():
    slow = Slow()
    slow.widget.set(x=1)
    assert slow.waiting.wait(60)
    assert slow.widget.view[0].text == "1 rough"
    assert "Running" in slow.widget._status.value
    slow.widget.set(x=2)
    slow.go.set()
    assert slow.widget.wait()[0].text == "2 fine"
    assert (slow.closed, slow.finished) == ([1, 2], [2])
    assert not slow.widget._status.value
    assert slow.show(1) == "1 fine"  # the rough view was not kept as the answer


def test_a_revisited_setting_is_shown_without_waiting_for_the_run_in_progress():
    slow = Slow()
    slow.show(0)
    slow.widget.set(x=1)
    assert slow.waiting.wait(60)
    slow.widget.set(x=0)
    assert slow.widget.view[0].text == "0 fine"
    slow.go.set()
    assert slow.widget.wait()[0].text == "0 fine"
    assert slow.started == [0, 1]


def test_the_cache_forgets_the_setting_that_was_seen_longest_ago():
    slow = Slow()
    for x in [*range(2, CACHE_SIZE + 2), 2, 100]:
        slow.show(x)
    slow.started.clear()
    assert [slow.show(2), slow.show(3)] == ["2 fine", "3 fine"]
    assert slow.started == [3]


def test_a_slow_widget_frees_the_figures_of_each_run():
    figures = weakref.WeakSet()

    def draw(x):
        for stage in range(2):
            fig, _ = figure(height=1, width=2)
            figures.add(fig)
            yield picture(fig, "Empty axes.", {"x": x, "stage": stage})

    widget = Widget(draw, x=Slider("Setting", 0, 100, value=0))
    gc.disable()
    try:
        widget.set(x=1)
        assert "stage: 1" in widget.wait()[0].text
        assert not figures
    finally:
        gc.enable()


def test_a_slow_widget_waits_for_release_and_is_first_shown_finished():
    widget = Slow().widget
    assert not widget._inputs["x"].continuous_update
    assert widget._repr_mimebundle_()[0]["text/plain"].startswith("0 fine\nSetting: 0")


def test_buttons_stop_at_the_end_of_a_slider_and_reset_restores_everything():
    widget = Widget(
        lambda step, seed: paragraph(f"{step} {seed}"),
        step=Slider("Step", 0, 5, value=1),
        seed=Hidden(0),
        buttons=[Button("On", lambda now: {"step": now["step"] + 10, "seed": now["seed"] + 1})],
    )
    widget.press("On")
    assert widget.wait()[0].text == "5 1"
    widget.press("Reset")
    assert widget.wait()[0].text == "1 0"


def test_a_browsers_rounding_error_does_not_reach_the_drawing():
    widget = Widget(lambda p: paragraph(repr(p)), p=Slider("Chance", 0, 1, value=0.5, step=0.1))
    widget.set(p=0.1 + 0.2)
    assert widget.wait()[0].text == "0.3"


def test_drawing_the_wrong_kind_of_thing_is_an_error():
    widget = Widget(lambda: "text")
    widget.set()
    with pytest.raises(TypeError, match="a Picture, an Html"):
        widget.wait()


def test_a_log_slider_stops_at_round_numbers():
    assert LogSlider("Strength", 0.5, 4, value=2).values == [0.5, 0.7, 1, 1.5, 2, 3, 4]
    assert LogSlider("Size", 1, 20, value=2).values == [1, 2, 3, 5, 7, 10, 15, 20]


@pytest.mark.parametrize(
    "make",
    [
        lambda: Slider("Step", 0, 5, value=6),
        lambda: Steps("Seeds", [1, 5], value=2),
        lambda: Choice("Vote", ["sum"], value="mean"),
    ],
)
def test_a_first_value_that_the_control_cannot_take_is_refused(make):
    with pytest.raises(ValueError, match="value must be"):
        make()
