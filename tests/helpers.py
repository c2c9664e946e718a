"""Short ways to arrange a position, play on it and read it."""

import pytest

from queens import GameState, IllegalMoveError, Variant, parse_move

SOLO, BANK, PARTNERSHIP, MILLE = PRESETS = [
    Variant.preset(name) for name in ("solo", "bank", "partnership", "mille")
]
OTHER_HANDS = ["3C", "3D", "3H", "3S", "4C", "4D", "4H", "4S"]


def position(variant, hand, sets=(), **fields):
    """Seat 0 holds `hand` and its side has `sets`. Each other seat holds a low card."""
    fields.setdefault("hands", [hand, *OTHER_HANDS[: variant.players - 1]])
    others = fields.pop("other_sets", [[]] * (variant.side_count - 1))
    return GameState.arrange(variant, sets=[sets, *others], **{"seed": 0, **fields})


def laying(variant, hand, sets=(), **fields):
    """As `position`, once seat 0 has drawn."""
    return position(variant, hand, sets, phase="play", **fields)


def play(state, *moves):
    for move in moves:
        state = state.apply(parse_move(move))
    return state


def listed(state, verb=""):
    return [str(move) for move in state.legal_moves() if str(move).startswith(verb)]


def refusal(state, text):
    move = parse_move(text)
    assert move not in state.legal_moves()
    with pytest.raises(IllegalMoveError) as caught:
        state.apply(move)
    assert caught.value.move == move
    return caught.value


def why(state, text):
    return refusal(state, text).reason


def spelt(cards):
    return " ".join(map(str, cards))


def table(state, side=0):
    return [str(one) for one in state.sets[side]]
