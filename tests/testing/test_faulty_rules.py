"""The kit finds each fault that is planted in a rule, and prints a small position for it."""

import enum
import itertools
import random
import re
from functools import partial

import attrs
import pytest
from hypothesis import given
from hypothesis import strategies as st

from examples.own_rules import HOUSE, NoEarlyQueens
from queens import Deal, Discard, LayOff, Phase, QueensError, Rule, TakePile, TakeTop, Variant
from queens.rules import WildsNeverOutnumber
from queens.tables import hand_and_foot
from queens.testing import assume, check_state, check_variant
from tests.engine.test_own_rules import calling
from tests.helpers import MILLE, PARTNERSHIP, laying

COIN = random.Random(0)


def failure(*rules, properties=(), base=PARTNERSHIP):
    with pytest.raises(AssertionError) as caught:
        check_variant(base.replace(rules=rules), *properties)
    [snippet] = caught.value.__notes__
    return str(caught.value), snippet


def pasted(snippet):
    names = {}
    exec(snippet, names)
    return names


def cards_named(snippet):
    return sum(word[-1] in "CDHSK" for word in snippet.replace("'", " ").split() if len(word) < 4)


@pytest.mark.long
@pytest.mark.usefixtures("briefly")
def test_sound_rules_and_a_true_property_pass():
    moves = []
    check_variant(HOUSE, lambda before, move, after: moves.append(move))
    assert {type(move) for move in moves} >= {Deal, TakePile, LayOff}


@attrs.frozen
class Stubborn(NoEarlyQueens):
    may_give_way = False


@attrs.frozen
class NoLastWild(Rule):
    """Only a hand of wilds that cannot be laid shows the fault."""

    def refuse(self, view, move):
        is_wild = isinstance(move, Discard) and view.variant.is_wild(move.card)
        return "Keep it." if is_wild else None


@pytest.mark.parametrize(
    ("rule", "base"), [(Stubborn(), PARTNERSHIP), (NoLastWild(), MILLE.replace(max_wilds=0))]
)
def test_a_rule_that_leaves_no_move(rule, base):
    message, snippet = failure(rule, base=base)
    assert message.startswith(f"no dead end from {rule.name}: ")
    state = pasted(snippet)["state"]
    assert cards_named(snippet) == base.players
    with pytest.raises(AssertionError, match="may_give_way"):
        check_state(state)


@attrs.frozen
class NoLastSevens(Rule):
    def refuse(self, view, move):
        holds_two_sevens = [str(card.rank) for card in view.hand] == ["7", "7"]
        return "No." if holds_two_sevens and view.phase is Phase.PLAY else None


@pytest.mark.long
def test_a_dead_end_that_needs_one_particular_draw():
    assert failure(NoLastSevens())[0].startswith("no dead end from no_last_sevens: ")


def test_a_rule_that_may_give_way_passes():
    check_state(laying(HOUSE, "QS"))


@attrs.frozen
class Moody(Rule):
    may_give_way = True

    def refuse(self, view, move):
        return "Not now." if COIN.random() < 0.01 else None


@attrs.frozen
class Remembering(Rule):
    """Allows forty piles, ever."""

    may_give_way = True
    turns = set()  # noqa: RUF012

    def refuse(self, view, move):
        if isinstance(move, TakePile):
            self.turns.add(view)
            return "No more piles." if len(self.turns) > 40 else None
        return None


@attrs.frozen
class LuckWhenBlocked(Rule):
    def score(self, end, side):
        return COIN.randrange(100) if end.went_out is None else 0


@attrs.frozen
class CountsRounds(Rule):
    calls = itertools.count()

    def winners(self, end, usual):
        return usual if next(self.calls) % 2 else ()


@pytest.mark.long
@pytest.mark.parametrize(
    ("rule", "method"),
    [
        (Moody(), "refuse"),
        (Remembering(), "refuse"),
        (LuckWhenBlocked(), "score"),
        (CountsRounds(), "winners"),
    ],
)
@pytest.mark.usefixtures("briefly")
def test_a_rule_that_is_not_pure(rule, method):
    message, snippet = failure(rule)
    assert message.startswith(f"{rule.name} is pure: asked the same thing twice, its {method} ")
    assert snippet.count("GameState.arrange") == 1
    if method != "refuse":
        assert pasted(snippet)["state"].rounds
        assert cards_named(snippet) <= (16 if method == "winners" else 8)  # To win takes sets.


def first_time(seen, key):
    return key not in seen and not seen.add(key)


@pytest.mark.parametrize(
    ("method", "answer"),
    [
        (
            "refuse",
            lambda seen, view, move: (
                None if move != TakeTop() or first_time(seen, view.seat) else "Once."
            ),
        ),
        ("score", lambda seen, end, side: 100 * first_time(seen, side)),
        ("winners", lambda seen, end, usual: (0,) if first_time(seen, 0) else usual),
    ],
)
def test_a_rule_that_gives_an_answer_only_once(method, answer):
    message, _ = failure(calling(method, partial(answer, set())))
    assert message.startswith(f"probe is pure: asked the same thing twice, its {method} ")


@pytest.mark.parametrize(("typed", "meant"), [("refuses", "refuse"), ("winner", "winners")])
def test_a_misspelt_method(typed, meant):
    with pytest.raises(AssertionError, match=f"nothing calls {typed}. Did you mean {meant}"):
        check_variant(Variant(rules=[calling(typed, print)]))


class Mood(enum.Enum):
    KIND = "kind"


@attrs.frozen
class Choosy(Stubborn):
    moods: tuple[Mood, ...] = (Mood.KIND,)
    phase: Phase = Phase.PLAY


def test_a_rule_with_enums_can_be_pasted():
    assert pasted(failure(Choosy())[1])["state"].variant.rules == (Choosy(),)


@attrs.frozen
class ForgetsBlockedRounds(Rule):
    def score(self, end, side):
        return 10 * (end.variant.side_of(end.went_out) == side)


@attrs.frozen
class AssumesADiscard(Rule):
    def score(self, end, side):
        return end.variant.value(end.last_move.card)


@attrs.frozen
class NamesOneWinner(Rule):
    def winners(self, end, usual):
        return usual[0] if usual else ()


@pytest.mark.parametrize("rule", [ForgetsBlockedRounds(), AssumesADiscard(), NamesOneWinner()])
@pytest.mark.long
def test_a_rule_that_fails_only_at_the_end_of_some_rounds(rule):
    message, snippet = failure(rule)
    assert message.startswith(f"rules answer: The rule '{rule.name}' ")
    assert cards_named(snippet) <= 16
    with pytest.raises(QueensError, match=rule.name):
        pasted(snippet)


@attrs.frozen
class Doubling(Rule):
    points: int = attrs.field(default=5, converter=lambda points: 2 * points)


@attrs.frozen
class Mistyped(Rule):
    points: int = 2.5


@attrs.frozen(eq=False)
class Unequal(Rule):
    pass


@pytest.mark.parametrize("rule", [Doubling(), Mistyped(), Unequal()])
def test_a_rule_that_does_not_survive_saving(rule):
    message, snippet = failure(NoEarlyQueens(), rule)
    assert message.startswith(f"{rule.name} survives saving: ")
    with pytest.raises((AssertionError, QueensError)):
        pasted(snippet)


@attrs.frozen
class Lucky(Rule):
    number: int = attrs.field(init=False, eq=False, factory=itertools.count(1).__next__)

    def score(self, end, side):
        return self.number


def test_a_rule_that_loses_what_equality_ignores():
    assert failure(Lucky())[0].startswith("lucky survives saving: once it is loaded, its score")


def test_a_rule_that_cannot_describe_itself():
    mute = attrs.frozen(type("Mute", (Rule,), {"describe": lambda self: None}))
    with pytest.raises(AssertionError, match=r"^rules answer: .*Mute.describe"):
        check_variant(Variant(rules=[mute()]))


def going_out_never_loses_points(before, move, after):
    if after.rounds != before.rounds and (seat := after.rounds[-1].went_out) is not None:
        assert after.rounds[-1].sides[after.variant.side_of(seat)].total >= 0


def test_a_property_that_fails_at_the_end_of_a_round():
    base = PARTNERSHIP.replace(charge_partners=True)
    message, snippet = failure(properties=[going_out_never_loses_points], base=base)
    assert message.startswith("going_out_never_loses_points fails: assert after.rounds[-1]")
    names = pasted(snippet)
    assert cards_named(snippet) <= 7
    with pytest.raises(AssertionError):
        going_out_never_loses_points(names["before"], names["move"], names["state"])


def test_a_failure_that_needs_earlier_rounds_is_printed_as_its_moves():
    message, snippet = failure(properties=[lambda before, move, after: len(after.rounds) < 2])
    names = pasted(snippet)
    assert (message, len(names["before"].apply(names["move"]).rounds)) == (
        "<lambda> fails: it returned False",
        2,
    )


def moves_played(variant=MILLE, **keywords):
    played = []
    check_variant(variant, lambda before, move, after: played.append(after), **keywords)
    return played


def test_the_seed_chooses_the_play_and_moves_says_how_much():
    played = moves_played(moves=200)
    assert 200 <= len(played) < 300
    assert played == moves_played(moves=200, seed=0)
    assert set(played).isdisjoint(moves_played(moves=200, seed=1))


@pytest.mark.parametrize("keywords", [{"moves": 0}, {"moves": 1.5}, {"seed": "a"}])
def test_a_bad_seed_or_number_of_moves_is_named(keywords):
    with pytest.raises(QueensError, match=next(iter(keywords))):
        check_variant(MILLE, **keywords)


@pytest.mark.parametrize("times", [0, 9, 10])
def test_a_property_that_applied_fewer_than_ten_times_is_warned_of(times, recwarn):
    calls = itertools.count()

    def rare(before, move, after):
        assume(next(calls) < times)

    check_variant(MILLE, rare, moves=40)
    expected = [f"rare applied to only {times} of {next(calls)} moves"] if times < 10 else []
    assert [str(warning.message).partition(",")[0] for warning in recwarn] == expected
    assert all(warning.filename == __file__ for warning in recwarn)


def test_a_property_that_seldom_applies_gets_more_play_in_rare_positions():
    def no_late_round(before, move, after):
        assume(before.round_number > 50)
        return False

    with pytest.raises(AssertionError, match=r"^no_late_round fails"):
        check_variant(MILLE, no_late_round, moves=4_000)


@given(st.integers(0, 9))
def test_under_given_assume_is_hypothesiss_own(number):
    assume(number % 2)
    assert number % 2


@pytest.mark.proof
def test_a_blocked_round_is_reached_where_the_search_would_cost_too_much():
    table = hand_and_foot()
    message, _ = failure(*table.rules, ForgetsBlockedRounds(), base=table)
    assert message.startswith("rules answer: The rule 'forgets_blocked_rounds' ")


def test_a_property_that_raises_or_is_no_function():
    assert "with KeyError" in failure(properties=[lambda *_: {}[1]])[0]
    with pytest.raises(QueensError, match="must be a function"):
        check_variant(MILLE, "pure")


@attrs.frozen
class NoRed(Rule):
    def refuse(self, view, move):
        cards = {str(card)[-1] for card in view.hand}
        is_red = isinstance(move, Discard) and str(move.card)[-1] in "DH"
        return "Not a red card." if is_red and cards & {"C", "S"} else None


@attrs.frozen
class NoBlack(Rule):
    def refuse(self, view, move):
        cards = {str(card)[-1] for card in view.hand}
        is_black = isinstance(move, Discard) and str(move.card)[-1] in "CS"
        return "Not a black card." if is_black and cards & {"D", "H"} else None


def test_two_rules_that_together_leave_no_move_are_both_named():
    message, snippet = failure(NoRed(), NoBlack(), base=MILLE)
    assert re.match("no dead end from no_(red and no_black|black and no_red): ", message)
    assert re.search(r"no_red refuses 'discard \w+[DH]': \"Not a red card.\"", message)
    with pytest.raises(AssertionError, match="the only move is to pass"):
        check_state(pasted(snippet)["state"])


def test_a_rule_that_puts_a_begun_opening_out_of_reach_is_named():
    variant = MILLE.replace(opening_points=90, rules=[WildsNeverOutnumber()])
    with pytest.raises(AssertionError, match="no dead end from wilds_never_outnumber"):
        check_state(laying(variant, "2C 2D 9C", ["5C 5D 2H 2S"]))


@pytest.mark.parametrize("method", ["refuse_set", "refuse_out"])
def test_an_impure_answer_about_sets_is_found(method):
    answers = itertools.cycle([None, None, "No."])
    message, _ = failure(calling(method, lambda *_: next(answers)), base=MILLE)
    assert "pure" in message


def test_a_misspelt_flag_is_found():
    odd = attrs.frozen(type("Odd", (NoRed,), {"may_giveway": True}))
    with pytest.raises(AssertionError, match=r"reads may_giveway\. Did you mean may_give_way"):
        check_variant(MILLE.replace(rules=[odd()]))


@attrs.frozen
class Stuck(Rule):
    """It refuses every draw while something holds."""

    when: str

    def refuse(self, view, move):
        side = view.variant.side_of(view.seat)
        facts = {
            "deep pile": len(view.pile) >= 10,
            "thin stock": view.stock_size <= 3,
            "no score": view.scores[side] == 0,
            "behind": view.scores[side] < max(view.scores) - 100,
            "first round": view.round_number == 1,
        }
        return "No." if view.phase is Phase.DRAW and facts[self.when] else None


@pytest.mark.parametrize(
    ("when", "shown"),
    [
        ("deep pile", r"pile='(\w+ ){9}\w+'"),
        ("thin stock", r"The stock has [0-3], and the pile"),
        ("no score", r"scores=\[0, 0\]"),
        ("behind", r"scores=\[-?\d+, -?\d+\]"),
        ("first round", "round_number=1"),
    ],
)
@pytest.mark.long
def test_what_is_printed_shows_the_cause_and_fails_again(when, shown):
    _, snippet = failure(Stuck(when))
    assert re.search(shown, snippet)
    assert ("rest='pile'" in snippet) == (when == "thin stock")
    with pytest.raises(AssertionError, match="no dead end from stuck"):
        check_state(pasted(snippet)["state"])


@attrs.frozen
class ForgetsThePad(Rule):
    def score(self, end, side):
        return len(attrs.astuple(end.last_move))


def test_a_rule_is_asked_as_a_score_pad_asks_it():
    message, snippet = failure(ForgetsThePad())
    assert message.endswith("(A score pad calls the rule with None for last_move and history.)")
    with pytest.raises(QueensError, match="forgets_the_pad"):
        pasted(snippet)
