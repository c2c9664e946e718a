"""Turning the command's options into a variant, bots, seats and rule classes."""

import dataclasses
import importlib.util
import json
import os
import pkgutil
import re
import shlex
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from enum import StrEnum, auto
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

import attrs

from queens import QueensError, Rule, Variant, formats
from queens.bots import Bot, HeuristicBot, RandomBot, SearchBot

# "1,500" and "100,000" are clearly one number, but "500,600" could be one or two.
_AMBIGUOUS_NUMBER = re.compile(r"[1-9][0-9]{1,2}([, ][1-9][0-9]{2})+")


class BotKind(StrEnum):
    RANDOM = auto()
    HEURISTIC = auto()
    SEARCH = auto()


BOTS: dict[str, Callable[[int | None], Bot]] = {
    BotKind.RANDOM: RandomBot,
    BotKind.HEURISTIC: HeuristicBot,
    BotKind.SEARCH: SearchBot,
}


class Seat(NamedTuple):
    name: str
    bot: BotKind | None  # None for a person.


def choose_variant(
    name: str | None, players: int | None, changes: list[str] | None, rules: list[type[Rule]]
) -> Variant:
    """Load a preset, a table or a file, with --players and --set applied before it is validated."""
    lines = [] if players is None else [f"players={players}"]
    lines += changes or []
    for line in lines:
        if "=" not in line:
            raise QueensError(f"--set takes OPTION=VALUE, as in decks=3, not {line!r}.")
    name = "partnership" if name is None else name
    try:
        formats.parse_house_rules(f"base={json.dumps(name)}")
    except QueensError as error:
        if not (Path(name).exists() or Path(name).suffix):
            raise QueensError(f"{error} Or give the path of a house-rules file.") from None
        return formats.load_variant(name, *lines, rules=rules)
    return formats.parse_house_rules(f"base={json.dumps(name)}", *lines, rules=rules)


def variant_against(change: str, with_change: Callable[[str], Variant]) -> Variant:
    """Return the variant for one OPTION=VALUE of --against. A list of values is refused."""
    option, _, typed = map(str.strip, change.partition("="))

    def try_value(value: str) -> Variant | None:
        with suppress(QueensError):
            return with_change(f"{option}={value}")
        return None

    variant = try_value(typed)
    values = re.split(r"[,\s]+", typed)
    repeated = " ".join(f"--against {shlex.quote(f'{option}={value}')}" for value in values)
    advice = f"--against takes one value. For several, write {repeated}."
    if not variant and len(values) > 1 and all(map(try_value, values)):
        raise QueensError(advice)
    if variant and _AMBIGUOUS_NUMBER.fullmatch(typed) and variant == try_value("".join(values)):
        raise QueensError(f"{advice} For one number, write {option}={''.join(values)}.")
    return variant or with_change(change)


def warn_if_rules_unused(rules: list[type[Rule]], *variants: Variant) -> None:
    """Warn if no rule is in play, as --rules only loads classes and does not switch them on."""
    if rules and not any(variant.rules for variant in variants):
        names = ",".join(dict.fromkeys(rule.name for rule in rules))
        print(
            "queens: No rule from --rules is in play. Name some in a house-rules file, "
            f"or with --set {shlex.quote(f'rules={names}')}",
            file=sys.stderr,
        )


def parse_bots(text: str) -> list[Callable[[int], Bot]]:
    """Parse the --bots of `queens simulate`."""
    names = [name.strip() for name in text.split(",")]
    if not all(":" in name or name.lower() in BOTS for name in names):
        raise QueensError(
            f"--bots takes {', '.join(BOTS)} or package.module:Class, with commas between, "
            f"not {text!r}."
        )
    return [_import_bot(name) if ":" in name else BOTS[name.lower()] for name in names]


def _import_bot(name: str) -> Callable[[int], Bot]:
    # Find modules in the current folder, as `python -m queens` does.
    if (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    try:
        factory: Callable[[int], Bot] = pkgutil.resolve_name(name)
    except (Exception, SystemExit) as error:
        raise QueensError(
            f"--bots cannot import {name} as package.module:Class. {type(error).__name__}: {error}"
        ) from None
    return factory


def parse_seats(text: str, players: int, default_bot: BotKind) -> list[Seat]:
    """Parse --seats. Each name is a person, unless it is the word "bot" or a kind of bot.

    Seats that are left over get bots of the default kind.
    """
    names = [name.strip() for name in text.split(",")]
    if len(names) > players or not all(names):
        raise QueensError(f"--seats takes up to {players} names, with commas between them.")
    names += ["bot"] * (players - len(names))
    seats = []
    for number, name in enumerate(names):
        kind = default_bot if name.lower() == "bot" else name.lower()
        seats.append(Seat(f"Bot {number}", BotKind(kind)) if kind in BOTS else Seat(name, None))
    if all(seat.bot for seat in seats):
        raise QueensError("--seats needs a person. To watch bots play, use queens simulate.")
    return seats


def load_rule_classes(paths: list[Path] | None) -> list[type[Rule]]:
    """Run the files that --rules names, and return the rule classes in them."""
    classes: list[type[Rule]] = []
    for path in map(Path, dict.fromkeys(map(os.path.realpath, paths or []))):
        found = [value for value in vars(_run_file(path)).values() if _is_rule_class(value)]
        if not found:
            raise QueensError(
                f"{path} has no rule: a subclass of queens.Rule under @attrs.frozen or "
                "@dataclass(frozen=True)."
            )
        classes += found
    return classes


def _is_rule_class(value: object) -> bool:
    is_class = isinstance(value, type) and issubclass(value, Rule)
    return is_class and (attrs.has(value) or dataclasses.is_dataclass(value))  # type: ignore[arg-type]


def _run_file(path: Path) -> ModuleType:
    if path.suffix != ".py":
        raise QueensError(f"--rules takes a Python file, not {path.name}.")
    source = path.read_bytes()
    # The file may import other files from its folder.
    if str(path.parent) not in sys.path:
        sys.path.append(str(path.parent))
    module = ModuleType(_module_name(path))
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        del sys.modules[module.__name__]
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
        place = f"{path}, line {frames[-1].lineno}" if frames else path
        raise QueensError(f"{place}: {type(error).__name__}: {error}") from None
    import cloudpickle  # It is slow to import, and only --rules needs it.

    # A worker process could not import the file by its name.
    cloudpickle.register_pickle_by_value(module)
    return module


def _module_name(path: Path) -> str:
    """The module name for a file: the file's own name, unless another module has that name."""
    name = path.stem
    if name in sys.modules:
        is_free = getattr(sys.modules[name], "__file__", None) == str(path)
    else:
        found = None if "." in name else importlib.util.find_spec(name)
        is_free = found is not None and found.origin == str(path)
    return name if is_free else f"queens_rules_{len(sys.modules)}"
