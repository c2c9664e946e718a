"""What users' rules make of the moves that the options allow."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from queens._engine.asking import objections
from queens._model.moves import Move
from queens._model.names import one_line
from queens._model.refusals import Fault, Reason
from queens._variant.rule import Rule

if TYPE_CHECKING:
    from queens import PlayerView


class Objection(NamedTuple):
    rule: Rule
    sentence: str
    ahead: bool = False  # Whether it is to what would have to follow the move.

    def fault(self) -> Fault:
        details = {"rule": self.rule.name, "sentence": one_line(self.sentence)}
        return Fault(Reason.HOUSE_RULE, **details, **({"ahead": True} if self.ahead else {}))


class Ruling(NamedTuple):
    moves: tuple[Move, ...]  # those that are left
    refused: dict[Move, Objection]
    gave_way: tuple[Objection, ...]  # of each rule that refused all that was left, and was skipped
    undecided: tuple[Move, ...] = ()  # Those that are left only as the look-ahead met its limit.


def filtered(rules: Sequence[Rule], view: "PlayerView") -> Ruling:
    """The rules filter the view's moves in their order. One that would leave none is skipped."""
    moves = view.legal_moves()
    refused: dict[Move, Objection] = {}
    gave_way: tuple[Objection, ...] = ()
    for rule in rules:
        if not (sentences := objections(rule, view, moves)):
            continue
        if len(sentences) == len(moves):
            gave_way += (Objection(rule, sentences[0]),)
        else:
            refused |= {moves[place]: Objection(rule, why) for place, why in sentences.items()}
            moves = tuple([move for place, move in enumerate(moves) if place not in sentences])
    return Ruling(moves, refused, gave_way)
