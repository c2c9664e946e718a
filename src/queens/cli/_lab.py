"""Running a simulation and printing what it found."""

import importlib.util
import json
import math
from pathlib import Path
from typing import Any

import attrs
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from queens import QueensError, Variant, formats
from queens.cli._choices import BOTS
from queens.simulation import Comparison, Report, Statistics, compare, simulate


def run(
    variants: list[Variant],
    bots: str,
    matches: int,
    seed: int,
    round_limit: int,
    workers: int | None,
) -> Report | Comparison:
    kinds = [kind.strip().lower() for kind in bots.split(",")]
    if not BOTS.keys() >= set(kinds):
        raise QueensError(f"--bots takes {', '.join(BOTS)}, with commas between, not {bots!r}.")
    console = Console(stderr=True)
    console.quiet = not console.is_terminal
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns,
        console=console,
        transient=True,
        auto_refresh=False,
    ) as bar:
        task = bar.add_task("Playing", total=matches)
        arguments: dict[str, Any] = {
            "bots": [BOTS[kind] for kind in kinds],
            "matches": matches,
            "seed": seed,
            "round_limit": round_limit,
            "workers": workers,
            "progress": lambda done: bar.update(task, completed=done, refresh=True),
        }
        if len(variants) == 1:
            return simulate(variants[0], **arguments)
        return compare(variants[0], variants[1], **arguments)


def check_plot(path: Path) -> None:
    """Fail now, not once the matches have been played."""
    if importlib.util.find_spec("matplotlib") is None:
        raise QueensError("--plot needs matplotlib. Install queens-cards with its 'plot' extra.")
    if path.suffix.lower() not in (".png", ".svg", ".pdf") or not path.parent.is_dir():
        raise QueensError(f"--plot needs a .png, .svg or .pdf file in an existing folder: {path}.")


def print_table(result: Report | Comparison) -> None:
    if isinstance(result, Report):
        title, matches = repr(result.variant), result.matches
        columns = {"Estimate (95% interval)": _cells(result)}
    else:
        title = f"A: {result.first.variant!r}\nB: {result.second.variant!r}"
        matches = result.first.matches
        columns = {
            "A": _cells(result.first, intervals=False),
            "B": _cells(result.second, intervals=False),
            "B - A (95% interval)": _cells(result.difference),
        }
    table = Table(f"{matches:,} matches", *columns)
    for label in max(columns.values(), key=len):
        table.add_row(label, *(column.get(label, "") for column in columns.values()))
    Console().print(Text(title), table)


def _cells(figures: Statistics, intervals: bool = True) -> dict[str, str]:
    return {
        label: str(e) if intervals else str(e).split()[0] for label, e in figures.rows().items()
    }


def as_json(result: Report | Comparison) -> str:
    def plain(_: object, __: object, value: Any) -> Any:
        if isinstance(value, Variant):
            return formats.to_dict(value)
        # One match gives an endless interval, which JSON cannot write.
        return None if isinstance(value, float) and not math.isfinite(value) else value

    return json.dumps(attrs.asdict(result, value_serializer=plain), indent=2)
