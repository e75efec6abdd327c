"""Plots as plain data. They are drawn only when Dagster shows them."""

import io
from dataclasses import dataclass
from typing import Literal

import pandas as pd


@dataclass(frozen=True)
class Plot:
    title: str
    kind: Literal["lines", "bars", "points", "calibration"]
    data: pd.DataFrame
    x: str
    y: str
    series: str | None = None
    """A column whose values are drawn in different colours; bars get a panel each."""

    def png(self) -> bytes:
        from matplotlib.figure import Figure

        groups = list(self.data.groupby(self.series, sort=False)) if self.series else [("", self.data)]
        if self.kind == "bars":
            across = min(len(groups), 2)
            down = -(-len(groups) // across)
            height = 1 + 0.2 * max(len(rows) for _, rows in groups)
            figure = Figure(figsize=(6 * across, height * down), layout="tight")
            for place, (label, rows) in enumerate(groups, start=1):
                axes = figure.add_subplot(down, across, place, title=str(label), xlabel=self.y)
                axes.barh(rows[self.x].astype(str).tolist()[::-1], rows[self.y].tolist()[::-1])
        else:
            figure = Figure(figsize=(7, 4.5))
            axes = figure.add_subplot(xlabel=self.x, ylabel=self.y)
            style = {"lines": "-", "points": ".", "calibration": "o-"}[self.kind]
            for label, rows in groups:
                axes.plot(rows[self.x], rows[self.y], style, label=str(label))
            if self.kind == "calibration":
                start = float(self.data[self.x].min())
                axes.axline((start, start), slope=1, color="grey", linestyle=":")
            if self.series:
                axes.legend()
        figure.suptitle(self.title)
        image = io.BytesIO()
        figure.savefig(image, format="png", dpi=70)
        return image.getvalue()
