"""Descriptions of a widget's controls. They hold no state; the widget builds the live ones."""

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import ipywidgets

from lcs_teach import checks


class Control:
    """One setting: its label, its first value, and how to put it on the screen."""

    label: str
    value: Any

    def build(self, continuous: bool) -> Any:
        """A live control. A `continuous` one reports while it is being dragged or typed in."""
        raise NotImplementedError

    def probes(self) -> Sequence[Any]:
        """Values that span the control's range, for tests."""
        raise NotImplementedError

    def _look(self) -> dict[str, Any]:
        return {
            "value": self.value,
            "description": self.label,
            "style": {"description_width": "230px"},
            "layout": {"width": "620px", "max_width": "98%"},
        }


@dataclass(frozen=True)
class Slider(Control):
    """A number from `low` to `high`. It is a whole number if all four arguments are."""

    label: str
    low: float
    high: float
    value: float
    step: float = 1

    def __post_init__(self) -> None:
        checks.number("value", self.value, self.low, self.high)
        checks.positive("step", self.step, self.high - self.low)

    def build(self, continuous: bool) -> Any:
        span = {"min": self.low, "max": self.high, "step": self.step}
        options = self._look() | span | {"continuous_update": continuous}
        if all(isinstance(number, int) for number in (self.value, *span.values())):
            return ipywidgets.IntSlider(**options)
        places = len(f"{self.step:f}".rstrip("0").partition(".")[2])
        return ipywidgets.FloatSlider(readout_format=f".{places}f", **options)

    def probes(self) -> Sequence[Any]:
        middle = self.low + (self.high - self.low) // (2 * self.step) * self.step
        return [self.low, middle, self.high]


@dataclass(frozen=True)
class Steps(Control):
    """A slider that stops only at the listed values."""

    label: str
    values: Sequence[Any]
    value: Any

    def __post_init__(self) -> None:
        if self.value not in self.values:
            raise ValueError(f"value must be one of {list(self.values)}, not {self.value!r}.")

    def build(self, continuous: bool) -> Any:
        options = [(v if isinstance(v, str) else f"{v:,.6g}", v) for v in self.values]
        return ipywidgets.SelectionSlider(
            options=options, continuous_update=continuous, **self._look()
        )

    def probes(self) -> Sequence[Any]:
        return [self.values[0], self.values[len(self.values) // 2], self.values[-1]]


class LogSlider(Steps):
    """A slider over several powers of ten, which stops at round numbers: 1, 1.5, 2, 3, 5, 7, 10."""

    def __init__(self, label: str, low: float, high: float, value: float) -> None:
        checks.number("value", value, checks.positive("low", low), high)
        powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        stops = {float(f"{digit}e{power}") for power in powers for digit in (1, 1.5, 2, 3, 5, 7)}
        values = sorted({low, value, high} | {stop for stop in stops if low < stop < high})
        if all(isinstance(number, int) for number in (low, high, value)):
            values = [int(stop) for stop in values if stop == int(stop)]
        super().__init__(label, values, value)


@dataclass(frozen=True)
class Choice(Control):
    """One of a few names."""

    label: str
    options: Sequence[str]
    value: str

    def __post_init__(self) -> None:
        checks.choice("value", self.value, self.options)

    def build(self, continuous: bool) -> Any:
        # Not a dropdown: JupyterLab takes the arrow keys from one, to move between cells.
        look = self._look()
        look["style"]["button_width"] = "auto"
        look["layout"]["width"] = "720px"
        return ipywidgets.ToggleButtons(options=list(self.options), **look)

    def probes(self) -> Sequence[Any]:
        return self.options


@dataclass(frozen=True)
class Toggle(Control):
    """On or off."""

    label: str
    value: bool = False

    def build(self, continuous: bool) -> Any:
        return ipywidgets.Checkbox(**self._look())

    def probes(self) -> Sequence[Any]:
        return [False, True]


@dataclass(frozen=True)
class Text(Control):
    """Text in a fixed-width font, on one line or on several. Tests try the valid `examples`."""

    label: str
    value: str
    lines: int = 1
    examples: Sequence[str] = ()

    def build(self, continuous: bool) -> Any:
        options = self._look() | {"continuous_update": continuous}
        if self.lines == 1:
            return ipywidgets.Text(**options).add_class("lcs-code")
        return ipywidgets.Textarea(rows=self.lines, **options).add_class("lcs-code")

    def probes(self) -> Sequence[Any]:
        return [self.value, *self.examples]


@dataclass(frozen=True)
class Hidden(Control):
    """A setting that only buttons change, such as a seed or the moves made so far."""

    value: Hashable

    def build(self, continuous: bool) -> Any:
        return ipywidgets.ValueWidget(value=self.value)

    def probes(self) -> Sequence[Any]:
        return [self.value]


@dataclass(frozen=True)
class Button:
    """A button. `change` takes the dict of settings and returns the ones to change.

    A number that runs off the end of its `Slider` stops there.
    """

    label: str
    change: Callable[[dict[str, Any]], Mapping[str, Any]]
