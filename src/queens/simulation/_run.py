"""`simulate`, `records`, `compare` and `duel`, and `play_matches`, which all four call."""

import sys
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial

from queens._model.arguments import check_instance, whole_number
from queens._model.chance import derived_seed, to_seed
from queens._model.errors import InvalidVariantError, QueensError, quoted
from queens._variant.variant import Variant
from queens.bots._bot import BotFactory, check_bot_factory
from queens.simulation._match import (
    ROUND_LIMIT,
    MatchSetup,
    Measures,
    Record,
    match_setup,
)
from queens.simulation._reports import Comparison, Duel, Report, summarize, summarize_duel

_MAX_BATCH_SIZE = 20
_PLATFORMS_WITHOUT_PROCESSES = ("emscripten", "wasi", "ios", "android")  # Emscripten is Pyodide.


def simulate(
    variant: Variant,
    bots: BotFactory | Sequence[BotFactory],
    matches: int,
    seed: int = 0,
    *,
    round_limit: int = ROUND_LIMIT,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
    measures: Measures | None = None,
) -> Report:
    """Play matches between bots. The result is the same however the work is divided.

    Args:
        variant: The rules.
        bots: A function that makes a bot from a seed, such as the class `HeuristicBot`. Give one
            for all the seats, or a list with one for each side or each seat.
        matches: How many matches to play.
        seed: Decides every deal, and every bot's seed.
        round_limit: A match still going after this many rounds is cut off. So is a match that
            reaches 500 times this many moves, or 50,000 moves if that is more.
        workers: How many processes to use; by default, one for each core. With 1, the matches
            are played in this process.
        executor: Any `concurrent.futures.Executor`, to use instead of worker processes. It is
            left open.
        progress: Called with the number of matches played so far.
        measures: Maps names to functions from a finished `Game` to a number, or to None if the
            match does not count. One that was cut off is passed to them unfinished.

    Raises:
        BotError: A bot raised an exception, called `sys.exit` or chose an illegal move.
    """
    setups = [match_setup(variant, bots, round_limit, measures)]
    with closing(play_matches(setups, matches, seed, workers, executor, progress)) as played:
        return summarize([variant], setups[0].bot_factories, played).first


def records(
    variant: Variant | Sequence[Variant],
    bots: BotFactory | Sequence[BotFactory],
    matches: int,
    seed: int = 0,
    *,
    round_limit: int = ROUND_LIMIT,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
    measures: Measures | None = None,
) -> Generator[Record, None, None]:
    """Yield a `Record` of each match that `simulate` would play, in the order of their seeds.

    The matches are played on demand, a few in advance. Dropping the iterator stops the work.
    Given a list of variants, it plays them in turn on each seed, and `progress` counts seeds.
    """
    variants = variant if isinstance(variant, list | tuple) and variant else [variant]
    setups = [match_setup(each, bots, round_limit, measures) for each in variants]
    return play_matches(setups, matches, seed, workers, executor, progress)


def compare(
    first: Variant,
    second: Variant,
    bots: BotFactory | Sequence[BotFactory],
    matches: int,
    seed: int = 0,
    *,
    round_limit: int = ROUND_LIMIT,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
    measures: Measures | None = None,
) -> Comparison:
    """`simulate` two variants on the same seeds, and estimate the differences match by match."""
    setups = [match_setup(variant, bots, round_limit, measures) for variant in (first, second)]
    with closing(play_matches(setups, matches, seed, workers, executor, progress)) as played:
        return summarize([first, second], setups[0].bot_factories, played).comparisons[0]


def duel(
    variant: Variant,
    challenger: BotFactory,
    opponent: BotFactory,
    deals: int,
    seed: int = 0,
    *,
    round_limit: int = ROUND_LIMIT,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Callable[[int], object] | None = None,
) -> Duel:
    """Measure one bot against another. The other arguments are as for `simulate`.

    Args:
        challenger: A function that makes a bot from a seed, for the seats of one side.
        opponent: The same, for all the other sides.
        deals: How many seeds to play. Each is played once with the challenger on each side, so
            that the luck of the cards cancels out. `progress` counts deals, not matches.
    """
    check_instance("variant", variant, Variant, InvalidVariantError)
    sides = range(variant.side_count)
    challenger = check_bot_factory("challenger", challenger)
    opponent = check_bot_factory("opponent", opponent)
    lineups = [[challenger if side == own else opponent for side in sides] for own in sides]
    setups = [match_setup(variant, bots, round_limit) for bots in lineups]
    deals = whole_number("deals", deals, 1, None)
    with closing(play_matches(setups, deals, seed, workers, executor, progress)) as played:
        return summarize_duel(variant, played)


def play_matches(
    setups: Sequence[MatchSetup],
    count: int,
    seed: int,
    workers: int | None,
    executor: Executor | None,
    progress: Callable[[int], object] | None,
) -> Generator[Record, None, None]:
    """Play every setup on each of `count` seeds, and yield the records seed by seed.

    The arguments are checked at once, but the matches are played on demand.
    """
    count = whole_number("matches", count, 1, None)
    if workers is not None:
        workers = whole_number("workers", workers, 1, None)
        if executor is not None:
            raise QueensError("Give workers or executor, not both.")
    if not (executor is None or isinstance(executor, Executor)):
        raise QueensError(
            f"executor must be a concurrent.futures.Executor, not {quoted(executor)}."
        )
    if not (progress is None or callable(progress)):
        raise QueensError(f"progress must be a function, not {quoted(progress)}.")

    job = partial(_play_batch, setups, to_seed(seed))
    size = max(1, min(_MAX_BATCH_SIZE, count // 100))
    batches = (range(start, min(start + size, count)) for start in range(0, count, size))
    # `_workers` is slow to import, so it is imported only when needed.
    if executor is not None:
        from queens.simulation._workers import map_on_executor

        results = map_on_executor(job, batches, executor)
    elif workers == 1 or sys.platform in _PLATFORMS_WITHOUT_PROCESSES:
        results = (job(batch) for batch in batches)
    else:
        from queens.simulation._workers import map_in_processes, usable_cores

        results = map_in_processes(job, batches, min(workers or usable_cores(), count))

    def played() -> Generator[Record, None, None]:
        done = 0
        with closing(results):
            for batch in results:
                done += len(batch) // len(setups)
                if progress:
                    progress(done)
                yield from batch

    return played()


def _play_batch(setups: Sequence[MatchSetup], seed: int, batch: range) -> list[Record]:
    # The first match uses the seed itself, so that `matches=1` can replay any match from its seed.
    seeds = [derived_seed(seed, f"match/{number}") if number else seed for number in batch]
    return [setup.play(match_seed) for match_seed in seeds for setup in setups]
