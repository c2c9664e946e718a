"""Sharing matches out among workers, and gathering what they observed."""

import pickle
import signal
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack, closing
from typing import Any, TypeAlias

import attrs

from queens._model.arguments import instance, listed, whole_number
from queens._model.chance import derived_seed, to_seed
from queens._model.errors import InvalidVariantError, QueensError, shown
from queens._variant.variant import Variant
from queens.simulation._estimates import Estimate, Sums
from queens.simulation._match import BotFactory, Lineup, Measure
from queens.simulation._reports import Comparison, Report, Statistics

# For each measure, the sums over the variants that have it: a top and a bottom for each.
Tally: TypeAlias = dict[tuple[Measure, tuple[int, ...]], Sums]

_LARGEST_BATCH = 20
_BATCHES_IN_FLIGHT = 256
_SHARES = ("wins_by_side", "wins_by_position", "cut_off_share", "blocked_share")


def simulate(
    variant: Variant,
    bots: BotFactory | Sequence[BotFactory],
    matches: int,
    seed: int = 0,
    *,
    round_limit: int = 100,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
) -> Report:
    """Play matches between bots. The result is the same however the work is shared out.

    Args:
        variant: The rules.
        bots: What makes a bot from a seed, such as the class `HeuristicBot`: one for all, or a
            list with one for each side or each seat.
        matches: How many matches to play.
        seed: Decides every deal, and every bot's seed.
        round_limit: A match still going after this many rounds is cut off.
        workers: How many processes to use; by default, one for each core. With 1, the matches
            are played in this process.
        executor: Any `concurrent.futures.Executor`, in place of those processes. It is left open.
        progress: Called with the number of matches played so far.

    Raises:
        BotError: A bot raised an exception or chose an illegal move.
    """
    lineup = _lineup(variant, bots, round_limit)
    return _report(_run((lineup,), matches, seed, workers, executor, progress), 0, variant)


def compare(
    first: Variant,
    second: Variant,
    bots: BotFactory | Sequence[BotFactory],
    matches: int,
    seed: int = 0,
    *,
    round_limit: int = 100,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
) -> Comparison:
    """`simulate` two variants on the same seeds, and estimate the differences match by match."""
    lineups = (_lineup(first, bots, round_limit), _lineup(second, bots, round_limit))
    tally = _run(lineups, matches, seed, workers, executor, progress)
    differences = {
        measure: sums.difference()
        for (measure, owners), sums in tally.items()
        if len(owners) == 2 and (measure[1] is None or first.side_count == second.side_count)
    }
    return Comparison(
        first=_report(tally, 0, first),
        second=_report(tally, 1, second),
        difference=Statistics(**_fields(differences)),
    )


def _lineup(variant: Variant, bots: Any, round_limit: int) -> Lineup:
    instance("variant", variant, Variant, InvalidVariantError)
    factories = (bots,) if callable(bots) or hasattr(bots, "choose") else listed("bots", bots)
    for factory in factories:
        if not callable(factory):
            raise QueensError(
                f"bots must make a bot from a seed, as the class HeuristicBot does, "
                f"and {shown(factory)} does not."
            )
    if len(factories) not in (1, variant.side_count, variant.players):
        raise QueensError(
            f"There are {len(factories)} bots. Give one for all, or one for each of the "
            f"{variant.side_count} sides or {variant.players} seats."
        )
    by_seat = factories * (variant.players // len(factories))
    return Lineup(variant, by_seat, whole_number("round_limit", round_limit, 1, None))


def _run(
    lineups: tuple[Lineup, ...],
    matches: int,
    seed: int,
    workers: int | None,
    executor: Executor | None,
    progress: Callable[[int], object] | None,
) -> Tally:
    matches, seed = whole_number("matches", matches, 1, None), to_seed(seed)
    if workers is not None:
        whole_number("workers", workers, 1, None)
        if executor is not None:
            raise QueensError("Give workers or executor, not both.")
    if not (executor is None or isinstance(executor, Executor)):
        raise QueensError(f"executor must be a concurrent.futures.Executor, not {shown(executor)}.")
    if not (progress is None or callable(progress)):
        raise QueensError(f"progress must be a function, not {shown(progress)}.")
    size = max(1, min(_LARGEST_BATCH, matches // 100))
    batches = (range(at, min(at + size, matches)) for at in range(0, matches, size))
    with ExitStack() as stack:
        if executor is None and workers != 1:
            executor = stack.enter_context(ProcessPoolExecutor(workers, initializer=_die_quietly))
        if isinstance(executor, ProcessPoolExecutor):
            _check_picklable(lineups)
        if executor is None:
            parts: Iterator[Tally] = (_play(lineups, seed, batch) for batch in batches)
        else:
            parts = stack.enter_context(closing(_gather(executor, lineups, seed, batches)))
        tally: Tally = {}
        for number, part in enumerate(parts, 1):
            _merge(tally, part)
            if progress:
                progress(min(number * size, matches))
        return tally


def _gather(
    executor: Executor, lineups: tuple[Lineup, ...], seed: int, batches: Iterator[range]
) -> Generator[Tally, None, None]:
    """As `executor.map`, which would submit every batch at once."""
    waiting: deque[Future[Tally]] = deque()
    try:
        for batch in batches:
            waiting.append(executor.submit(_play, lineups, seed, batch))
            if len(waiting) == _BATCHES_IN_FLIGHT:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        for future in waiting:
            future.cancel()


def _play(lineups: tuple[Lineup, ...], seed: int, batch: range) -> Tally:
    tally: Tally = {}
    for number in batch:
        # The first match takes the seed itself, so that any match can be replayed as a first.
        match_seed = derived_seed(seed, f"match/{number}") if number else seed
        observed = [lineup.observe(match_seed) for lineup in lineups]
        for measure in observed[0] | observed[-1]:
            owners = tuple(place for place, seen in enumerate(observed) if measure in seen)
            numbers = [number for place in owners for number in observed[place][measure]]
            _merge(tally, {(measure, owners): Sums.of(numbers)})
    return tally


def _merge(tally: Tally, part: Tally) -> None:
    for key, sums in part.items():
        if key in tally:
            tally[key].add(sums)
        else:
            tally[key] = sums


def _report(tally: Tally, owner: int, variant: Variant) -> Report:
    estimates = {
        measure: (sums.share if measure[0] in _SHARES else sums.mean)(2 * owners.index(owner))
        for (measure, owners), sums in tally.items()
        if owner in owners
    }
    matches = next(iter(tally.values())).matches
    cut_off = round(estimates["cut_off_share", None].value * matches)
    return Report(variant=variant, matches=matches, cut_off=cut_off, **_fields(estimates))


def _fields(estimates: dict[Measure, Estimate]) -> dict[str, Any]:
    fields: dict[str, Any] = dict.fromkeys(attrs.fields_dict(Statistics), ())
    for (name, place), estimate in estimates.items():
        fields[name] = estimate if place is None else (*fields[name], estimate)
    return fields


def _die_quietly() -> None:
    """Ctrl-C reaches the workers too. This way they stop at once, and print no traceback."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _check_picklable(lineups: tuple[Lineup, ...]) -> None:
    try:
        pickle.dumps(lineups)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise QueensError(
            "The bots or the rules cannot be sent to other processes. Use a top-level class or "
            f"function, or functools.partial of one, or pass workers=1. ({error})"
        ) from None
