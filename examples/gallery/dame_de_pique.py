"""The rules that dame_de_pique.toml needs."""

import attrs

from queens import CardSet, Discard, LayOff, Meld, Move, PlayerView, Rank, Rule, Take, TakePile


@attrs.frozen
class JokerStopsThePile(Rule):
    """The pile cannot be taken while a joker is on top."""

    def refuse_take(self, view: PlayerView, side: int, way: Take) -> str | None:
        if way is not Take.TOP and view.pile[-1].rank is Rank.JOKER:
            return "A joker on top stops the pile."
        return None


@attrs.frozen
class OwnSetFirst(Rule):
    """A player must have started a set in this round before laying off."""

    remembers = True

    def refuse(self, view: PlayerView, move: Move) -> str | None:
        own = (played.move for played in view.history if played.seat == view.seat)
        # At this table the pile is taken only to start a set.
        if isinstance(move, LayOff) and not any(isinstance(made, Meld | TakePile) for made in own):
            return "Start a set of your own before you lay off."
        return None


@attrs.frozen
class JokersDoNotOpen(Rule):
    """A side opens with sets other than jokers and twos, and lays those before anything else."""

    def refuse(self, view: PlayerView, move: Move) -> str | None:
        sets = view.sets[view.variant.side_of(view.to_move)]
        if not isinstance(move, Meld | LayOff | Discard) or _has_opened(view, sets):
            return None
        if isinstance(move, Discard) and not sets:
            return None
        if isinstance(move, Meld):
            after = view.after(move)
            starts_a_set = _counted(after.sets) > _counted(sets)
            if starts_a_set and (after.hand or _has_opened(view, after.sets)):
                return None
        return "Finish your opening first. A set of jokers or twos does not count towards it."


def _has_opened(view: PlayerView, sets: tuple[CardSet, ...]) -> bool:
    return _counted(sets) >= view.variant.opening_sets


def _counted(sets: tuple[CardSet, ...]) -> int:
    return sum(laid.rank not in (Rank.JOKER, None) for laid in sets)
