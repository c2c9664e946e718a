"""Reports as bar charts."""

from __future__ import annotations

import math
import textwrap
from typing import TYPE_CHECKING

from queens._model.extras import needs_extra

with needs_extra("plot", "Drawing a chart"):
    from matplotlib.figure import Figure

if TYPE_CHECKING:
    from queens.simulation._reports import Report

# Each panel holds the rows whose labels contain its word, as they share a scale.
_PANELS = ["(%)", "Rounds a", "Turns a", "Piles", "core"]


def chart(reports: list[Report]) -> Figure:
    tables = [report.rows() for report in reports]
    labels = max(map(list, tables), key=len)
    panels = [[label for label in labels if word in label] for word in _PANELS]
    figure = Figure(figsize=(8, 3 + 0.3 * len(labels)), layout="constrained")
    figure.suptitle(f"{reports[0].matches:,} matches, with 95% intervals")
    axes = figure.subplots(len(panels), height_ratios=[len(panel) for panel in panels])
    thickness = 0.8 / len(reports)
    for panel, ax in zip(panels, axes, strict=True):
        for number, (report, table) in enumerate(zip(reports, tables, strict=True)):
            rows = {place: table[label] for place, label in enumerate(panel) if label in table}
            reaches = [
                [_finite(row.value - row.low) for row in rows.values()],
                [_finite(row.high - row.value) for row in rows.values()],
            ]
            ax.barh(
                [place - 0.4 + thickness * (number + 0.5) for place in rows],
                [row.value for row in rows.values()],
                height=thickness,
                xerr=reaches,
                label=textwrap.fill(repr(report.variant), 90),
            )
        ax.set_yticks(range(len(panel)), panel)
        ax.invert_yaxis()
        ax.spines[["top", "right"]].set_visible(False)
    figure.legend(*axes[0].get_legend_handles_labels(), loc="outside lower center", frameon=False)
    return figure


def _finite(reach: float) -> float:
    return reach if math.isfinite(reach) else 0.0
