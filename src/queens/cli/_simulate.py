"""`queens simulate`: running the matches, and writing the table, JSON, CSV file and chart."""

import csv
import importlib.util
import io
import json
import math
import os
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing, contextmanager, redirect_stdout, suppress
from dataclasses import asdict
from itertools import chain, cycle
from pathlib import Path
from typing import Any

import attrs
from attrs.filters import exclude
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from queens import QueensError, Variant, formats
from queens._model.text import sanitize
from queens.cli._options import parse_bots
from queens.cli._saving import read_up_to
from queens.render._python import variant_call
from queens.simulation import Comparison, Record, Report, Statistics, records
from queens.simulation._reports import Summary, summarize


def run(
    variants: list[Variant],
    bots: str,
    matches: int,
    seed: int,
    round_limit: int,
    workers: int | None,
    csv_file: Path | None,
) -> Summary:
    """Play the matches with a progress bar, and write the CSV file if one is wanted."""
    factories = parse_bots(bots)
    with ExitStack() as stack:
        progress = stack.enter_context(_progress_bar(matches))
        played = records(
            variants,
            factories,
            matches,
            seed,
            round_limit=round_limit,
            workers=workers,
            progress=progress,
        )
        stack.callback(played.close)
        if csv_file:
            played = stack.enter_context(closing(_write_csv(csv_file, variants, played)))
        return summarize(variants, factories, played)


@contextmanager
def stdout_to_stderr() -> Iterator[None]:
    """Keep what bots and rules print out of the JSON, even if it comes from C or a worker."""
    stdout, descriptor = sys.stdout, os.dup(1)
    stdout.flush()
    os.dup2(2, 1)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        stdout.flush()
        os.dup2(descriptor, 1)
        os.close(descriptor)


def check_files(plot: Path | None, csv_file: Path | None) -> None:
    """Check --plot and --csv now, so that a mistake is not found after the matches are played."""
    if csv_file and (csv_file.is_dir() or not csv_file.parent.is_dir()):
        raise QueensError(f"--csv needs a file in an existing folder: {csv_file}.")
    if csv_file and (csv_file == plot or _has_other_content(csv_file)):
        raise QueensError(f"--csv replaces only a file that it wrote, and not {csv_file}.")
    if plot and importlib.util.find_spec("matplotlib") is None:
        raise QueensError("--plot needs matplotlib. Install queens-cards with its 'plot' extra.")
    if plot and (plot.suffix.lower() not in (".png", ".svg", ".pdf") or not plot.parent.is_dir()):
        raise QueensError(f"--plot needs a .png, .svg or .pdf file in an existing folder: {plot}.")


def _has_other_content(path: Path) -> bool:
    heading = b"variant,seed,"
    return path.is_file() and read_up_to(path, len(heading)) not in (heading, b"")


@contextmanager
def _progress_bar(matches: int) -> Iterator[Callable[[int], object]]:
    console = Console(stderr=True)
    console.quiet = not console.is_terminal
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, auto_refresh=False) as bar:
        task = bar.add_task("Playing", total=matches)
        yield lambda done: bar.update(task, completed=done, refresh=True)


def _write_csv(
    path: Path, variants: list[Variant], played: Iterator[Record]
) -> Generator[Record, None, None]:
    """Write a row for each match as its record passes, so that a stopped run keeps its rows."""
    sides = max(variant.side_count for variant in variants)
    # A repr starts with "Variant", so no spreadsheet takes a rule's text for a formula.
    names = cycle(map(repr, variants))
    first = next(played)  # A run that cannot start must leave an older file as it is.
    with path.open("wb", buffering=0) as file:
        for record in chain([first], played):
            row = _csv_row(next(names), record, sides)
            lines = io.StringIO()
            if record is first:
                csv.writer(lines).writerow(row.keys())
            csv.writer(lines).writerow(row.values())
            _write_all_or_nothing(file, lines.getvalue().encode())
            yield record


def _write_all_or_nothing(file: io.FileIO, data: bytes) -> None:
    """A full disk takes part of the data, and half a row could be read as other figures."""
    written = 0
    try:
        while written < len(data):
            written += file.write(data[written:])
    except OSError as error:
        with suppress(OSError):  # A pipe or a device cannot take anything back.
            file.truncate(file.tell() - written)
        raise OSError(error.errno, error.strerror, str(file.name)) from None


def _csv_row(variant: str, record: Record, sides: int) -> dict[str, object]:
    row = {"variant": variant} | asdict(record) | {"winners": " ".join(map(str, record.winners))}
    del row["scores"], row["measures"]
    scores = dict(enumerate(record.scores))
    return row | {f"score_{side}": scores.get(side) for side in range(sides)}


def print_table(summary: Summary, names: list[str]) -> None:
    """Print the results. `names` has the text of --against for each comparison."""
    first, comparisons = summary
    title = f"A: {variant_call(first.variant)}"
    heading = "1 match" if first.matches == 1 else f"{first.matches:,} matches"
    match comparisons:
        case []:
            title = variant_call(first.variant)
            table = _side_by_side_table(heading, {"Estimate (95% interval)": _estimates(first)})
        case [only]:
            title += f"\nB: {variant_call(only.second.variant)}"
            columns = {"A": _values(first), "B": _values(only.second)}
            columns["B - A (95% interval)"] = _estimates(only.difference)
            table = _side_by_side_table(heading, columns)
        case _:
            table = _stacked_table(heading, first, comparisons, names)
    Console().print(Text(title), table)


def _side_by_side_table(heading: str, columns: dict[str, dict[str, str]]) -> Table:
    table = Table(heading, *columns)
    for label in max(columns.values(), key=len):
        table.add_row(label, *(column.get(label, "") for column in columns.values()))
    return table


def _stacked_table(
    heading: str, first: Report, comparisons: list[Comparison], names: list[str]
) -> Table:
    """A table with a row for each statistic and variant, so that any number of variants fit."""
    variants: list[tuple[str, dict[str, str], dict[str, str]]] = [("A", _values(first), {})]
    for name, each in zip(names, comparisons, strict=True):
        variants.append((name, _values(each.second), _estimates(each.difference)))
    table = Table(heading, "Variant", "Estimate", "Minus A (95% interval)")
    table.columns[1].overflow = "fold"
    for label in max((values for _, values, _ in variants), key=len):
        for index, (name, values, differences) in enumerate(variants):
            cells = values.get(label, ""), differences.get(label, "")
            table.add_row("" if index else label, Text(sanitize(name, strict=True)), *cells)
        table.add_section()
    return table


def _estimates(statistics: Statistics) -> dict[str, str]:
    return {label: str(estimate) for label, estimate in statistics.rows().items()}


def _values(statistics: Statistics) -> dict[str, str]:
    """The estimates without their intervals."""
    return {label: text.partition(" (")[0] for label, text in _estimates(statistics).items()}


def as_json(summary: Summary) -> str:
    """Return JSON for the report, for the only comparison, or for a list of comparisons."""

    def to_json_value(_: object, __: object, value: Any) -> Any:
        if isinstance(value, Variant):
            return formats.to_dict(value)
        # JSON cannot represent an infinite interval.
        return None if isinstance(value, float) and not math.isfinite(value) else value

    unused = exclude("measures", "measure_counts", "_bots_differ")
    results: list[Report | Comparison] = [*summary.comparisons] or [summary.first]
    data = [attrs.asdict(each, filter=unused, value_serializer=to_json_value) for each in results]
    return json.dumps(data[0] if len(data) == 1 else data, indent=2)
