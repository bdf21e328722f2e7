"""Geometry for the charts, in percent of a plot's width and height.

Percentages let a chart stretch to any screen while its text and lines keep their size.
"""

import datetime as dt
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from buzzer.web.pages import wording

_TICKS = 5
_LABEL_GAP = 6.0


class Tick(NamedTuple):
    at: float
    label: str


class Mark(NamedTuple):
    x: float
    y: float
    style: str
    text: str


class Line(NamedTuple):
    points: str
    style: str


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    ticks: dict[float, str]

    def at(self, value: float) -> float:
        span = self.high - self.low
        return round(100 * (value - self.low) / span, 2) if span else 50.0


def number_scale(values: Iterable[float], label: Callable[[float], str] = "{:zg}".format) -> Scale:
    """Covers the values, between round ticks."""
    ordered = sorted(values)
    low, high = ordered[0], ordered[-1]
    rough = (high - low) / _TICKS or 1 / _TICKS
    unit = 10.0 ** math.floor(math.log10(rough))
    step = next(unit * multiple for multiple in (1, 2, 5, 10) if unit * multiple >= rough)
    ticks = [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]
    return Scale(ticks[0], ticks[-1], {tick: label(tick) for tick in ticks})


def date_scale(first: dt.date, last: dt.date) -> Scale:
    """Over ordinals of days. Ticks are months or, for a short span, days."""
    days = [first + dt.timedelta(n) for n in range((last - first).days + 1)]
    ticks = {float(day.toordinal()): f"{day:%b}" for day in days if day.day == 1}
    if len(ticks) < 3:
        ticks = {day.toordinal(): wording.day(day) for day in days[:: len(days) // _TICKS + 1]}
    return Scale(first.toordinal(), last.toordinal(), ticks)


@dataclass
class Chart:
    title: str
    x: Scale
    y: Scale
    bands: list[str] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    dots: list[Mark] = field(default_factory=list)
    labels: list[Mark] = field(default_factory=list)

    def x_ticks(self) -> list[Tick]:
        return [Tick(self.x.at(value), label) for value, label in self.x.ticks.items()]

    def y_ticks(self) -> list[Tick]:
        return [Tick(self._place(0, value)[1], label) for value, label in self.y.ticks.items()]

    def line(self, points: Iterable[tuple[float, float]], style: str) -> None:
        self.lines.append(Line(self._points(points), style))

    def band(self, spans: Sequence[tuple[float, float, float]]) -> None:
        """Each span is x, low and high."""
        upper, lower = [(x, high) for x, _, high in spans], [(x, low) for x, low, _ in spans]
        self.bands.append(self._points(upper + lower[::-1]))

    def dot(self, x: float, y: float, style: str, text: str) -> None:
        self.dots.append(Mark(*self._place(x, y), style, text))

    def label_ends(self, ends: Iterable[tuple[float, str, str]]) -> None:
        """Name lines at the right edge, from each one's y, style and text, without overlap."""
        lowest = 100.0
        for y, style, text in sorted(ends):
            at = min(self._place(0, y)[1], lowest)
            self.labels.append(Mark(100, at, style, text))
            lowest = at - _LABEL_GAP

    def _place(self, x: float, y: float) -> tuple[float, float]:
        return self.x.at(x), round(100 - self.y.at(y), 2)

    def _points(self, points: Iterable[tuple[float, float]]) -> str:
        return " ".join("{:g},{:g}".format(*self._place(x, y)) for x, y in points)


def sparklines(series: dict[str, Sequence[float | None]]) -> dict[str, str]:
    """The points of each series, all on one scale, so that a steeper line is a larger move."""
    known = {
        name: [(at, value) for at, value in enumerate(values) if value is not None]
        for name, values in series.items()
    }
    ranges = {
        name: (min(v for _, v in points), max(v for _, v in points))
        for name, points in known.items()
        if len(points) > 1
    }
    if not ranges:
        return {}
    spans = sorted(high - low for low, high in ranges.values())
    usual = spans[len(spans) * 9 // 10] or 1
    lines = {}
    for name, (low, high) in ranges.items():
        middle, scale = (low + high) / 2, 100 / max(usual, high - low)
        step = 100 / (len(series[name]) - 1)
        lines[name] = " ".join(
            [f"{round(at * step)},{round(50 - (v - middle) * scale)}" for at, v in known[name]]
        )
    return lines
