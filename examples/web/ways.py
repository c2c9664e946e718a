"""The ways of playing that the lobby offers: the presets, the library's tables and the gallery."""

import json
import warnings
from contextlib import suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from examples.gallery.dame_de_pique import JokersDoNotOpen, JokerStopsThePile, OwnSetFirst
from examples.gallery.queen_of_spades import CutWithoutTheUpcard
from examples.gallery.queens_with_blocking import FirstToTheTarget
from queens import (
    GameState,
    InvalidVariantError,
    QueensError,
    Rule,
    Variant,
    formats,
    render,
    tables,
)

RULES = [FirstToTheTarget, JokerStopsThePile, OwnSetFirst, JokersDoNotOpen, CutWithoutTheUpcard]
PRESETS = {name: f"base = {name}" for name in ("partnership", "solo", "bank", "mille")}
TABLES = {name: f"base = {name}" for name in tables.NAMES if name not in PRESETS}
GALLERY = {
    path.stem: path.read_text("utf-8")
    for path in sorted(Path(__file__).parents[1].glob("gallery/*.toml"))
}
OUR_OWN = ["children", "light_hand_and_foot"]
GROUPS = {
    "Presets": list(PRESETS),
    "Related games": list(TABLES),
    "Other published tables": [name for name in GALLERY if name not in OUR_OWN],
    "Tables made from the shelf": OUR_OWN,
}
ROUNDS_CHECKED = 20
FEW_TURNS = 5  # The lobby warns of a stock that gives each player fewer turns than this.


@dataclass(frozen=True)
class Choice:
    """How a table is to play, and what to tell the person who chose it."""

    variant: Variant
    way: str | None  # None for a pasted file.
    name: str
    note: str
    cautions: list[str]

    def printed(self, this_round: Variant | None = None) -> str:
        """The rules of the whole match, or only those in force in one round."""
        variant, changing = this_round or self.variant, []
        if this_round:
            changing = [rule for rule in variant.rules if _changes_options(rule)]
            variant = variant.replace(rules=[one for one in variant.rules if one not in changing])
        # The library's heading would name the nearest preset, and not the chosen way.
        _, _, rules = render.rules(variant).partition("\n\n")
        blocks = [f"# Queens: {self.name}", self.note, rules]
        if changing:
            blocks += ["## Other rounds", "The rules above are this round's."]
            blocks += [rule.describe() for rule in changing]
        return "\n\n".join(filter(None, blocks))


def choose(way: object, typed: object, form: object = None) -> Choice:
    """Apply the form, then the typed lines, to a way of playing. A whole file replaces the way."""
    form_layers = [] if form is None else [json.dumps(form)]
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        if way is None or _is_whole_file(typed):
            choice = _change_file(typed, form_layers)
        else:
            choice = _apply_changes(str(way), typed, form_layers)
    choice.cautions.extend(dict.fromkeys(str(warning.message) for warning in caught))
    choice.cautions.extend(_deck_cautions(choice.variant))
    return choice


def _change_file(file: object, form_layers: list[str]) -> Choice:
    variant, cautions = _read(file, *form_layers), []
    with suppress(QueensError):  # The file may be playable only with the changes.
        if changed := _differences(variant, _read(file)):
            cautions.append(f"The form overrules the file on: {changed}.")
    return Choice(variant, None, "house rules", "", cautions)


def _apply_changes(way: str, typed: object, form_layers: list[str]) -> Choice:
    if (text := (PRESETS | TABLES | GALLERY).get(way)) is None:
        raise QueensError("There is no such way of playing.")
    usual, variant = _read(text), _read(text, *form_layers, typed)
    name = way.replace("_", " ") + ("" if variant == usual else ", with changes")
    comments = takewhile(lambda line: line.startswith("#"), text.splitlines())
    note = " ".join(line.lstrip("# ") for line in comments)
    cautions = []
    if note and variant.players != usual.players:
        cautions.append(
            f"This table is for {usual.players} players. For {variant.players}, read its note, "
            "and check the teams and the target."
        )
    with suppress(QueensError):
        if changed := _differences(variant, _read(text, typed, *form_layers)):
            cautions.append(f"The typed lines overrule the form on: {changed}.")
    return Choice(variant, way, name, note, cautions)


def _deck_cautions(variant: Variant) -> list[str]:
    """Warn of the first round whose deal leaves a small stock. Raise if one cannot be dealt."""
    # Later rounds are dealt at the highest scores, where a rule may ask for more.
    highest = [(variant.target or 1_000_000) - 1] * variant.side_count
    rounds = [
        GameState.new(variant, round_number=number, scores=highest if number > 1 else None).variant
        for number in range(1, min(variant.max_rounds or ROUNDS_CHECKED, ROUNDS_CHECKED) + 1)
    ]
    for number, options in enumerate(rounds, 1):
        size, dealt = len(options.deck()), options.players * (options.hand_size + options.foot_size)
        if size - dealt < FEW_TURNS * options.players * options.draw_count:
            return [
                f"Round {number} deals {dealt} of the {size} cards, so the stock will soon run "
                "out. Add a deck, or deal fewer cards."
            ]
    return []


def _differences(one: Variant, other: Variant) -> str:
    """The names of the options in which two variants differ."""
    first, second = formats.to_dict(one), formats.to_dict(other)
    names = [name for name in first | second if first.get(name) != second.get(name)]
    return ", ".join(names).replace("_", " ")


def _changes_options(rule: Rule) -> bool:
    return type(rule).round_options is not Rule.round_options


def _is_whole_file(typed: object) -> bool:
    """Whether the text names its own base. Any other error in it is reported later."""
    try:
        _read(typed)
    except InvalidVariantError as error:
        return error.option != "base"
    return True


def _read(*layers: object) -> Variant:
    return formats.parse_house_rules(*layers, rules=RULES)
