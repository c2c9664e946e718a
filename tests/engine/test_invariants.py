"""Each impossible position is refused, by `arrange` if it can express it and else on loading."""

import pytest

from examples.own_rules import CaughtQueen, NaturalFinish
from queens import CardSet, GameState, InvalidStateError, formats
from tests.helpers import BANK, MILLE, PARTNERSHIP, SOLO, laying, play, position

TOO_MANY = "5C 5C 5D 5D 5H 5H 5S 5S 2C 2C 2D 2D"


def message(function, *args, **kwargs):
    with pytest.raises(InvalidStateError) as caught:
        function(*args, **kwargs)
    return str(caught.value)


@pytest.mark.parametrize(
    ("variant", "cards", "flaw"),
    [
        (MILLE, "7C 7D 8C", "a set of sevens cannot hold naturals of another rank"),
        (SOLO, "7C 7D", "a set needs three cards"),
        (PARTNERSHIP, "JK JK", "a set needs three cards"),
        (BANK, "2C JK", "a set needs three cards"),
        (SOLO, "JK JK", "single jokers need an opened side"),
        (BANK, "2C 2D 2H", "wild_sets is off"),
        (PARTNERSHIP, "7C 2C 2D", "min_naturals is 2"),
        (BANK, "7C 7D 2C 2D", "max_wilds is 1"),
        (BANK, TOO_MANY, "max_wilds is 1"),
    ],
)
def test_an_impossible_set(variant, cards, flaw):
    expected = f"sets[0]: {cards} is an impossible set: {flaw}."
    assert message(position, variant, "KS", [cards]) == expected


def test_an_impossible_set_in_a_saved_state():
    data = formats.to_dict(position(MILLE, "KS", other_sets=[["7C 7D 2C"]]))
    data["variant"]["max_wilds"] = 0
    assert message(formats.from_dict, data, GameState).startswith("sets[1]: 7C 7D 2C is an imp")


def test_a_long_set_is_quoted_in_part():
    assert f": {TOO_MANY} ... is an" in message(position, BANK, "KS", [f"{TOO_MANY} 2H"])


@pytest.mark.parametrize(
    ("variant", "hand", "fields", "expected"),
    [
        (MILLE, "QS QS", {"pile": "QS"}, "There is a card too many: 3 of QS, when the deck has 2."),
        (MILLE, "5C JK", {}, "There is a card too many: 1 of JK, when the deck has 0."),
        (MILLE, "", {}, "hands[0] is empty, which would have ended the round."),
        (MILLE, "5C", {"pile": ""}, "pile cannot be empty when a turn starts."),
        (
            MILLE,
            "5C",
            {"rest": "pile", "reshuffled": 1},
            "stock is empty and cannot be refilled, which would have ended the round.",
        ),
        (
            BANK,
            "5C JK",
            {"phase": "play"},
            "hands[0] holds a joker after the draw, which would have been banked.",
        ),
        (
            MILLE,
            "5C",
            {"known": ["6C", ""]},
            "known[0] has a card that is not in that seat's hand.",
        ),
        (MILLE, "5C", {"taken": "5C"}, "taken is set only in the play phase."),
        (
            SOLO,
            "5C",
            {"taken": "KH", "phase": "play"},
            "taken must be known to be in the mover's hand, or lie among its side's sets.",
        ),
        (MILLE, "5C", {"cut": 31}, "cut must be None, because with a cut_bonus of 0 nobody cuts."),
        (SOLO, "5C", {"cut": 0}, "cut must be a whole number from 1 to 108, not 0."),
        (MILLE, "5C", {"dealer": 2}, "dealer must be a whole number from 0 to 1, not 2."),
        (MILLE, "5C", {"turn": 1000}, "turn must be a whole number from 0 to 999, not 1000."),
        (MILLE, "5C", {"reshuffled": 2}, "reshuffled must be a whole number from 0 to 1, not 2."),
        (
            MILLE.replace(max_rounds=3),
            "5C",
            {"round_number": 4},
            "round_number must be a whole number from 1 to 3, not 4.",
        ),
        (
            MILLE,
            "5C",
            {"sets": ["7C 7D 7H", "7S 7S 7C"]},
            "sets[0] has two sets of one rank. Join them into one.",
        ),
        (
            MILLE,
            "5C",
            {"sets": [CardSet("8", "7C 7D 7H")]},
            "sets[0] has a set whose rank is not that of its natural cards.",
        ),
        (MILLE, "5C", {"sets": [""]}, "sets[0] has a set with no cards."),
    ],
)
def test_an_impossible_arrangement(variant, hand, fields, expected):
    assert message(position, variant, hand, **fields) == expected


IN_PLAY = position(MILLE, "5C", stock="6C")
SCORED = play(laying(MILLE, "5C", dealer=0), "discard 5C")
DATA = formats.to_dict(SCORED)
REST = DATA["stock"]


@pytest.mark.parametrize(
    ("state", "changes", "expected"),
    [
        (IN_PLAY, {"hands": [[], ["3C"]]}, "Cards are missing from the position: 5C."),
        (IN_PLAY, {"to_move": 2}, "to_move must be a whole number from 0 to 1, not 2."),
        (IN_PLAY, {"winners": [0]}, "winners must be empty until the match is over."),
        (
            IN_PLAY,
            {"rounds": DATA["rounds"]},
            "rounds has more results than round_number 1 allows.",
        ),
        (
            SCORED,
            {"hands": [[], []], "known": [[], []], "stock": [*REST, "3C"]},
            "hands: only one seat can have gone out.",
        ),
        (
            SCORED,
            {"hands": [REST[:1], ["3C"]], "stock": REST[1:], "reshuffled": 1},
            "phase: nobody is out and the round is not blocked.",
        ),
        (SCORED, {"known": [[], []]}, "known must show every hand once the round is scored."),
        (SCORED, {"to_move": 0}, "to_move must be the dealer's left once the round is scored."),
        (SCORED, {"rounds": []}, "rounds must end with the score of the cards on the table."),
        (SCORED, {"scores": [5000, 0]}, "winners must be [0] with these scores."),
        (SCORED, {"scores": [5000, 0], "winners": [0]}, "phase and winners disagree."),
    ],
)
def test_an_impossible_saved_state(state, changes, expected):
    assert message(formats.from_dict, formats.to_dict(state) | changes, GameState) == expected


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"winners": [1, 0]}, "winners must be sides, in order."),
        ({"round_number": 2}, "winners cannot be empty after the last round."),
    ],
)
def test_winners_that_no_rule_could_have_named(changes, expected):
    rules = [CaughtQueen(), NaturalFinish()]
    state = laying(MILLE.replace(max_rounds=2, rules=rules), "", hands=["5C", "QS"])
    data = formats.to_dict(play(state, "discard 5C")) | changes
    assert message(formats.from_dict, data, GameState, rules=map(type, rules)) == expected


@pytest.mark.parametrize(
    "state",
    [
        play(laying(MILLE, "5C 6C", turn=999), "discard 5C"),
        play(laying(MILLE, "5C 6C", rest="pile", reshuffled=1), "discard 5C"),
        play(laying(MILLE.replace(max_rounds=2), "5C", round_number=2), "discard 5C"),
        play(laying(SOLO, "5C", dealer=2), "discard 5C"),
        play(SCORED, "deal"),
        laying(SOLO, "5C", ["KC KD KH"], taken="KH"),
        position(BANK, "JK", ["JK"], turn=0),
        laying(PARTNERSHIP, "JK", ["7C 7D 2C"], pile=""),
    ],
)
def test_positions_at_the_edge_are_possible(state):
    assert formats.loads(formats.dumps(state), GameState) == state
