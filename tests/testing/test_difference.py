"""`difference` finds what differs, shows it small, and reports nothing else."""

import sys
from types import ModuleType

import attrs
import pytest

from benchmarks.differences import field_changes, shelf_changes, smallest_changes
from queens import Discard, QueensError, Rank, Rule, TakeTop, Variant
from queens._variant.options import OPTIONS
from queens.rules import BookBonus, ByRound, ConcealedBonus, LoserDeals, OpeningByScore
from queens.testing import _difference, difference
from tests.engine.test_own_rules import calling, with_rules
from tests.helpers import MILLE, PARTNERSHIP
from tests.testing.test_faulty_rules import cards_named


def check_is_real(first, second):
    """What is printed gives the position, and there the two variants do differ."""
    found, names = difference(first, second), {"first": first, "second": second}
    exec(str(found).split("\n\n", 1)[1], names)
    state, other, move = names["state"], names["other"], found.move
    assert (found.state.match_variant, other.match_variant) == (first, second)
    if move is None:
        assert summary(state) != summary(other)
        return found
    assert (state, names["move"]) == (found.state, move)
    if state.is_legal(move) == other.is_legal(move):
        assert summary(state.apply(move)) != summary(other.apply(move))
    return found


def summary(state):
    return (
        state.hands,
        state.pile,
        state.cut,
        state.phase,
        state.scores,
        state.winners,
        state.to_move,
    )


@pytest.mark.proof
def test_changes_to_options_to_the_shelfs_rules_and_to_their_fields():
    changes = [case for name in OPTIONS for case in smallest_changes(name)[:1]]
    # `make differences` tries them all.
    for _, first, second in [*changes, *shelf_changes(), *field_changes()][::2]:
        check_is_real(first, second)


@attrs.frozen
class OutBonus(Rule):
    by_side: bool = True

    def score(self, end, side):
        if end.went_out is None:
            return 0
        return 50 * ((end.variant.side_of(end.went_out) if self.by_side else end.went_out) == side)


@attrs.frozen
class EarlyQueens(Rule):
    stock: int
    may_give_way = True

    def refuse(self, view, move):
        is_queen = isinstance(move, Discard) and move.card.rank is Rank.QUEEN
        return "Too early." if is_queen and view.stock_size > self.stock else None


@attrs.frozen
class LastCard(Rule):
    def refuse(self, view, move):
        return "No." if move == TakeTop() and view.reshuffled and view.stock_size == 1 else None


def test_a_bonus_given_to_a_seat_in_place_of_a_side():
    option = PARTNERSHIP.replace(going_out_bonus=50)
    found = check_is_real(with_rules(OutBonus(by_side=False), base=PARTNERSHIP), option)
    assert found.state.to_move >= 2
    assert cards_named(str(found)) <= 10
    assert str(found).startswith("The variants differ in the scores after '")


def test_a_threshold_that_is_off_by_one():
    found = check_is_real(*(with_rules(EarlyQueens(stock)) for stock in (20, 21)))
    assert len(found.state.stock) == 21
    assert f"first:  refuses '{found.move}': Too early.\n  second: allows '{found.move}'" in str(
        found
    )


def test_a_threshold_of_the_score_that_is_in_no_field():
    first = calling("points_to_open", lambda start, side, _: 90 * (start.scores[side] >= 735))
    second = calling("points_to_open", lambda start, side, _: 90 * (start.scores[side] > 735))
    assert 735 in difference(with_rules(first), with_rules(second)).state.scores


def test_a_change_that_shows_only_when_the_stock_runs_out():
    found = check_is_real(PARTNERSHIP, with_rules(LastCard(), base=PARTNERSHIP))
    assert (len(found.state.stock), found.state.reshuffled) == (1, 1)


def test_a_late_deal_a_dealer_and_a_history():
    late = check_is_real(MILLE, with_rules(ByRound([15] * 8 + [14])))
    assert (late.move, late.state.round_number >= 9) == (None, True)
    assert "the next dealer" in str(check_is_real(MILLE, with_rules(LoserDeals())))
    check_is_real(with_rules(ConcealedBonus()), MILLE)


@pytest.mark.long
@pytest.mark.parametrize(
    ("first", "second"),
    [
        (PARTNERSHIP.replace(going_out_bonus=50), with_rules(OutBonus(), base=PARTNERSHIP)),
        (MILLE.replace(opening_points=50), with_rules(OpeningByScore([], [50]))),
        (MILLE, with_rules(BookBonus(clean=0, dirty=0), calling("refuse", lambda *_: None))),
        # Options that cannot tell, and scores or rounds that no match reaches.
        (MILLE, MILLE.replace(cut_spread=1, wild_ranks="2 JK", charge_partners=True, target=1196)),
        (
            with_rules(OpeningByScore([5000], [0, 90]), max_rounds=3),
            with_rules(ByRound([15] * 3 + [9]), max_rounds=3),
        ),
    ],
)
def test_variants_that_play_alike_have_none(monkeypatch, first, second):
    monkeypatch.setattr(_difference, "_EFFORT", 4_000)
    assert difference(first, second) is None


VERSION = """
import attrs, queens
@attrs.frozen
class Gift(queens.Rule):
    {field}: int = {points}
    def score(self, end, side):
        return self.{field}
"""


@pytest.mark.parametrize("modules", [("old", "new"), ("old", "old"), ("__main__", "__main__")])
def test_the_code_runs_when_two_classes_have_one_name(modules, monkeypatch):
    variants = []
    for name, field, points in zip(modules, ["points", "bonus"], [5, 10], strict=True):
        monkeypatch.setitem(sys.modules, name, module := ModuleType(name))
        exec(VERSION.format(field=field, points=points), vars(module))
        variants.append(with_rules(module.Gift()))
    for pair in (variants, variants[::-1]):
        found = check_is_real(*pair)
        assert ("set `first` and `second`" in str(found)) == (modules[0] == modules[1])


def test_other_sides_are_named():
    found = difference(PARTNERSHIP, PARTNERSHIP.replace(teams=None))
    assert "first:  4 seats play as 2 sides\n  second: 4 seats play as 4 sides" in str(found)


def test_it_takes_two_variants():
    with pytest.raises(QueensError, match="second must be a Variant"):
        difference(Variant(), "solo")
