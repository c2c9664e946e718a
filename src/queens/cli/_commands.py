"""`main`, which reports errors, and the commands: play, simulate, rules, check and replay."""

import io
import json
import os
import sys
import textwrap
import warnings
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import attrs
import typer

from queens import Game, QueensError, Rule, Variant, __version__, formats, render
from queens import rules as shelf_rules
from queens._model.text import sanitize
from queens.cli import _options, _saving, _simulate
from queens.cli._options import BotKind, Seat
from queens.cli._play import Screen, TerminalGame

app = typer.Typer(
    help="Play Queens (Queen of Spades), and try out house rules.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_VARIANT_HELP = (
    "solo, bank, partnership (the default), mille, canasta, hand_and_foot, or a house-rules file."
)
VariantName = Annotated[str | None, typer.Argument(metavar="[VARIANT]", help=_VARIANT_HELP)]
Players = Annotated[int | None, typer.Option(help="How many players.")]
Changes = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="OPTION=VALUE", help="Change an option. May be repeated."),
]
RuleFiles = Annotated[
    list[Path] | None,
    typer.Option(
        "--rules",
        metavar="FILE.py",
        help="Load rule classes by running this file. May be repeated.",
    ),
]


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command with these arguments, or the program's own, and return its exit status."""
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # The stream was closed before the program started.
            setattr(sys, name, Path(os.devnull).open(mode))  # noqa: SIM115
    for stream in (sys.stdin, sys.stdout):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    words = list(sys.argv[1:] if arguments is None else arguments) or ["--help"]
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: _print_error(str(message))
            status = app(words, prog_name="queens", standalone_mode=False)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has closed the pipe. Keep Python from flushing into the pipe at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except (KeyboardInterrupt, typer.Abort):
        return 130
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}." if error.filename else str(error), 1)
    except Exception as error:
        # Typer does not export the class of its usage errors.
        if hasattr(error, "format_message"):
            return _fail(error.format_message(), 2)
        expected = isinstance(error, QueensError | ModuleNotFoundError)
        return _fail(str(error) if expected else f"{type(error).__name__}: {error}", 1)
    return int(status or 0)


def _fail(message: str, status: int) -> int:
    _print_error(message)
    return status


def _print_error(message: str) -> None:
    print(f"queens: {sanitize(' '.join(message.split()), strict=True)}", file=sys.stderr)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"queens {__version__}")
        raise typer.Exit


@app.callback()
def _global_options(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    pass


@app.command()
def play(
    variant: VariantName = None,
    players: Players = None,
    changes: Changes = None,
    seats: Annotated[
        str | None,
        typer.Option(help="Who sits where: names and the word bot, as in North,bot,South,bot."),
    ] = None,
    bots: Annotated[BotKind | None, typer.Option(help="The bots in the other seats.")] = None,
    seed: Annotated[int | None, typer.Option(help="Repeat the same deals.")] = None,
    save: Annotated[Path | None, typer.Option(help="Save to this file after every move.")] = None,
    resume: Annotated[Path | None, typer.Option(help="Continue a saved game.")] = None,
    rule_files: RuleFiles = None,
) -> None:
    """Play against bots, or with others at one keyboard."""
    classes = _options.load_rule_classes(rule_files)
    loaded = None
    if resume is None:
        game = Game.new(_options.choose_variant(variant, players, changes, classes), seed=seed)
        _options.warn_if_rules_unused(classes, game.state.variant)
    elif changes or (variant, players, seed) != (None, None, None):
        raise QueensError("A saved game has its rules and seed, so --resume takes neither.")
    else:
        loaded = _saving.load(resume, classes)
        game = loaded.game
    if save and save.exists() and not (resume and save.samefile(resume)):
        raise QueensError(f"{save} exists. Continue it with --resume, or save to another file.")
    seating = loaded.seats if loaded else None
    if seating is None or seats is not None:
        default_bot = bots or BotKind.HEURISTIC
        seating = _options.parse_seats(seats or "Player", game.state.variant.players, default_bot)
    elif bots:
        seating = [Seat(seat.name, bots if seat.bot else None) for seat in seating]
    path = save or resume
    file = _saving.SaveFile(path, seating, loaded, rule_files or []) if path else None
    TerminalGame(game, seating, file, seed).run()


@app.command()
def simulate(
    variant: VariantName = None,
    players: Players = None,
    changes: Changes = None,
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="VARIANT",
            help="Compare with another variant, or one OPTION=VALUE. Repeat it for a sweep.",
        ),
    ] = None,
    matches: Annotated[int, typer.Option(help="How many matches.")] = 200,
    bots: Annotated[
        str,
        typer.Option(
            help="random, heuristic, search or package.module:Class: "
            "one, or one for each side or seat."
        ),
    ] = "heuristic",
    seed: Annotated[int, typer.Option(help="The seed for all the matches.")] = 0,
    round_limit: Annotated[int, typer.Option(help="Cut a match off after this round.")] = 100,
    workers: Annotated[int | None, typer.Option(help="Processes; one per core by default.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON, not a table.")] = False,
    plot: Annotated[Path | None, typer.Option(help="Save a chart: .png, .svg or .pdf.")] = None,
    csv_file: Annotated[
        Path | None, typer.Option("--csv", metavar="FILE", help="Save a row for each match.")
    ] = None,
    rule_files: RuleFiles = None,
) -> None:
    """Have bots play many matches, and report what the rules do."""
    with _simulate.stdout_to_stderr() if as_json else nullcontext():
        classes = _options.load_rule_classes(rule_files)
        variants = [_options.choose_variant(variant, players, changes, classes)]
        against = [other for other in against or [] if other]

        def with_change(change: str) -> Variant:
            return _options.choose_variant(variant, players, [*(changes or []), change], classes)

        for other in against:
            if "=" in other and not Path(other).exists():
                variants.append(_options.variant_against(other, with_change))
            else:
                variants.append(_options.choose_variant(other, players, changes, classes))
        _options.warn_if_rules_unused(classes, *variants)
        _simulate.check_files(plot, csv_file)
        summary = _simulate.run(variants, bots, matches, seed, round_limit, workers, csv_file)
    if as_json:
        print(_simulate.as_json(summary))
    else:
        _simulate.print_table(summary, against)
    if plot:
        summary.plot().savefig(plot)


@app.command()
def rules(
    variant: VariantName = None,
    players: Players = None,
    changes: Changes = None,
    toml: Annotated[bool, typer.Option("--toml", help="Print a house-rules file.")] = False,
    rule_files: RuleFiles = None,
    shelf: Annotated[
        bool, typer.Option("--shelf", help="List the ready-made rules, with their fields.")
    ] = False,
) -> None:
    """Print a variant's rules in plain English."""
    if shelf:
        if variant or players or changes:
            raise QueensError("--shelf lists ready-made rules, so it takes no variant or changes.")
        entries = [_shelf_entry(getattr(shelf_rules, name)()) for name in shelf_rules.__all__]
        print("\n\n".join(entries))
        return
    classes = _options.load_rule_classes(rule_files)
    chosen = _options.choose_variant(variant, players, changes, classes)
    _options.warn_if_rules_unused(classes, chosen)
    text = formats.format_house_rules(chosen) if toml else render.rules(chosen)
    print(text.rstrip())


@app.command()
def check(
    variant: VariantName = None,
    players: Players = None,
    changes: Changes = None,
    rule_files: RuleFiles = None,
    may_pass: Annotated[
        bool, typer.Option("--may-pass", help="Allow positions in which a seat can only pass.")
    ] = False,
    seed: Annotated[int, typer.Option(help="Another seed gives other deals and play.")] = 0,
    moves: Annotated[
        int | None, typer.Option(help="About how many moves to play; by default up to 30,000.")
    ] = None,
) -> None:
    """Play a variant to look for faults, and show how often each of its rules acts."""
    from queens.testing._check_variant import run_checks  # Only this needs the `testing` extra.

    screen = Screen(None)
    classes = _options.load_rule_classes(rule_files)
    chosen = _options.choose_variant(variant, players, changes, classes)
    _options.warn_if_rules_unused(classes, chosen)
    try:
        usage = run_checks(chosen, [], may_pass, seed, moves)
    except AssertionError as fault:
        screen.say("\n".join([f"Found a fault: {fault}", "", *getattr(fault, "__notes__", [])]))
        raise typer.Exit(1) from None
    screen.say(f"No fault was found.\n{usage.coverage({})}")
    for finding in [*usage.idle_warnings(), *usage.other_warnings()]:
        screen.say(f"\n{finding}", "yellow")


@app.command()
def replay(
    file: Annotated[Path, typer.Argument(help="A saved game.")],
    seat: Annotated[int | None, typer.Option(help="Show what this seat saw, from 0.")] = None,
    step: Annotated[bool, typer.Option("--step", help="Show the table; wait for Enter.")] = False,
    rule_files: RuleFiles = None,
) -> None:
    """Go through a saved game, move by move."""
    loaded = _saving.load(file, _options.load_rule_classes(rule_files))
    game, seating = loaded.game, loaded.seats
    screen = Screen([one.name for one in seating] if seating else None)
    # Undo, rather than apply the moves again: a save may hold a move that a rule now refuses.
    earlier, played = [game], game.moves_before
    while step and earlier[-1].move_count > played:
        earlier.append(earlier[-1].undo())
    for event in game.events(seat):
        while played < event.move_number:
            if step:
                screen.show_table(earlier.pop().state.view(seat))
                try:
                    screen.ask("Enter for the next move: ")
                except EOFError:
                    step = False
            played += 1
        screen.say(f"{event.move_number:4}  {event.describe(screen.names)}")
    screen.show_table(game.state.view(seat))
    screen.say(render.score_sheet(game.state, names=screen.names))


def lines_to_paste(rule: Rule) -> str:
    """The lines of a house-rules file that switch this rule on, with every field."""
    lines = formats.format_house_rules(Variant(rules=[rule])).split("\n\n", 1)[1].splitlines()
    written = {line.partition(" = ")[0] for line in lines}
    # A file leaves out a newer field that has its default. Those are all numbers, flags or None.
    for name, value in attrs.asdict(rule, recurse=False).items():  # type: ignore[arg-type]
        if name not in written:
            lines.append(f"{name} = {json.dumps('none' if value is None else value)}")
    return "\n".join(lines)


def _shelf_entry(rule: Rule) -> str:
    meaning = Rule.describe(rule).replace("`", "")
    comment = textwrap.fill(meaning, 79, initial_indent="# ", subsequent_indent="# ")
    return f"{comment}\n{lines_to_paste(rule)}"
