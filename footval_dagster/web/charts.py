"""Charts as plain geometry, in percent of the plot, which templates/charts.html draws as SVG at any width."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

Point = tuple[float, float]


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: list[tuple[float, str]]
    title: str = ""

    def at(self, value: float) -> float:
        return round(100 * (value - self.low) / (self.high - self.low), 2)


def axis(
    values: Iterable[float], label: Callable[[float], str], title: str = "", *, steps: int = 5, min_step: float = 0
) -> Axis:
    """An axis that spans the values, with round ticks at both ends."""
    spread = list(values)
    low, high = min(spread), max(spread)
    rough = max((high - low) / steps, min_step) or abs(high) / steps or 1
    magnitude = 10 ** math.floor(math.log10(rough))
    step = next(factor * magnitude for factor in (1, 2, 5, 10) if factor * magnitude >= rough * 0.999)
    first = math.floor(low / step)
    last = max(math.ceil(high / step), first + 1)
    return Axis(first * step, last * step, [(n * step, label(n * step)) for n in range(first, last + 1)], title)


@dataclass
class Chart:
    description: str
    x: Axis
    y: Axis
    paths: list[tuple[str, str]] = field(default_factory=list)
    dots: list[tuple[Point, str, str, str | None]] = field(default_factory=list)
    labels: list[tuple[Point, str]] = field(default_factory=list)
    legend: list[tuple[str, str]] = field(default_factory=list)

    def _place(self, point: Point) -> Point:
        return self.x.at(point[0]), round(100 - self.y.at(point[1]), 2)

    def path(self, points: Sequence[Point], style: str) -> None:
        self.paths.append((" ".join("{},{}".format(*self._place(point)) for point in points), style))

    def dot(self, point: Point, style: str, tip: str, link: str | None = None) -> None:
        self.dots.append((self._place(point), style, tip, link))

    def label(self, point: Point, text: str) -> None:
        """Names a point, unless the name would cover an earlier one."""
        x, y = self._place(point)
        if all(abs(x - other_x) > 16 or abs(y - other_y) > 7 for (other_x, other_y), _ in self.labels):
            self.labels.append(((x, y), text))
