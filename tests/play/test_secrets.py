"""Nothing given to a seat depends on cards that it has not seen, or on the seed."""

import pickle
import random
import re
from collections import Counter

import hypothesis.vendor.pretty
import rich.pretty
from hypothesis import given, settings
from hypothesis import strategies as st

from queens import CutForDeal, Draw, Game, Phase, UpcardBuried, formats, render, tables
from queens._model.moves import TakeOrLay
from queens.rl._observation import observation
from queens.rules import BooksToGoOut
from queens.testing import games, states, variants
from queens.testing._check_variant import refusal_of
from queens.testing._strategies import near_moves
from tests.helpers import MILLE, PARTNERSHIP
from tests.house_rules import BookToGoOut, NoTakingBack, PileTax
from tests.unseen import with_unseen_shuffled

FEET = PARTNERSHIP.replace(foot_size=6, aside_cards="3D 3H QS", close_sets_at=4)


def seats(state):
    return st.just(state.to_move) | st.none() | st.integers(0, state.variant.players - 1)


def all_that_is_given(state, seat, moves):
    view = state.view(seat)
    return [
        view,
        hash(view),
        view.legal_moves(),
        view.sample(1),
        [view.after(move) for move in view.legal_moves()[:50]],
        [view.preview(move) for move in view.legal_moves()[:20] if isinstance(move, TakeOrLay)],
        view.history if any(rule.remembers for rule in state.variant.rules) else None,
        (view.pile_status, view.to_go_out, view.has_opened, view.laid_points),
        (state.pile_status, state.to_go_out, state.has_opened, state.laid_points),
        [(view.book_kind(laid), view.is_closed(laid)) for sets in view.sets for laid in sets],
        formats.dumps(view),
        render.text(view),
        render.svg(view),
        render.score_sheet(state),
        repr(state),
        [refusal_of(state, move, seat) for move in moves],
        [str(view.why_not(move)) for move in moves],
    ]


RULES = [BookToGoOut(4), NoTakingBack(), PileTax()]


@settings(max_examples=80)
@given(
    states()
    | states(variants(PARTNERSHIP, hand_size=st.integers(3, 9), rules=RULES))
    | states(st.sampled_from([tables.canasta(), tables.hand_and_foot()])),
    st.data(),
)
def test_states_that_differ_only_in_secrets_look_the_same(state, data):
    seat = data.draw(seats(state))
    twin = with_unseen_shuffled(state, seat, random.Random(data.draw(st.integers())))
    moves = [*near_moves(state), *near_moves(twin)][::3]
    assert twin != state
    assert all_that_is_given(twin, seat, moves) == all_that_is_given(state, seat, moves)


@settings(max_examples=50)
@given(
    states(
        variants(
            FEET,
            hand_size=st.integers(2, 6),
            rules=st.sampled_from([RULES, [PileTax(), BooksToGoOut(size=4)]]),
        )
    ),
    st.data(),
)
def test_nothing_depends_on_a_foot_or_on_a_replacement_not_yet_drawn(state, data):
    seat = data.draw(st.just(state.to_move) | seats(state))
    twin = with_unseen_shuffled(state, seat, random.Random(data.draw(st.integers())))
    moves = [*state.view(seat).legal_moves(), *near_moves(state)][:60]
    assert all_that_is_given(twin, seat, moves) == all_that_is_given(state, seat, moves)
    if seat is not None:
        assert (observation(twin.view(seat)) == observation(state.view(seat))).all()


def test_the_disguise_moves_even_the_seats_own_foot():
    state = Game.new(FEET, seed=1).state
    assert with_unseen_shuffled(state, 0, random.Random(0)).feet[0] != state.feet[0]
    assert state._position.feet[0] not in pickle.dumps(state.view(0))


def test_the_disguise_moves_every_secret_and_nothing_else():
    state = Game.new(PARTNERSHIP, seed=1).state
    twin = with_unseen_shuffled(state, 2, random.Random(0))
    assert [a == b for a, b in zip(state.hands, twin.hands, strict=True)] == [0, 0, 1, 0]
    assert (twin.stock == state.stock, twin._position.seed == state._position.seed) == (
        False,
        False,
    )


def test_a_view_holds_neither_the_seed_nor_the_stock_nor_another_hand():
    state = Game.new(MILLE, seed=2**100 + 12345).state
    held = pickle.dumps(state.view(0))
    assert state._position.hands[0] in held
    for secret in (
        state._position.hands[1],
        state._position.stock,
        state._position.seed.to_bytes(13, "little"),
    ):
        assert secret in pickle.dumps(state)
        assert secret not in held


def test_pretty_printers_tell_no_secret():
    game = Game.new(MILLE, seed=987654321).apply(Draw())
    for pretty in (rich.pretty.pretty_repr, hypothesis.vendor.pretty.pretty):
        for value in (game, game.state):
            assert not re.search(r"987654321|b['\"]", pretty(value))
            assert "round 1" in pretty(value)


def in_sight(state, seat):
    view = state.view(seat)
    others = [cards for owner, cards in enumerate(view.known) if owner != seat]
    laid = [one.cards for side in view.sets for one in side]
    return Counter(
        str(card) for cards in (view.hand, view.pile, *view.aside, *others, *laid) for card in cards
    )


@settings(max_examples=50)
@given(games(), st.data())
def test_no_event_holds_a_card_that_its_seat_has_not_seen(game, data):
    seat = data.draw(seats(game.state))
    history = [game.start]
    for move in game.moves:
        history.append(history[-1].apply(move))
    for event in game.events(seat)[-150:]:
        if isinstance(event, CutForDeal | UpcardBuried):
            continue  # Shown to the whole table, and then put back.
        fields = formats.to_dict(event)
        sentence, _ = fields.pop("text"), fields.pop("onto", None)
        named = Counter(re.findall(r"'(\w{1,2}[CDHS]|JK)'", str(fields)))
        assert named <= in_sight(history[event.move_number], seat)
        assert set(re.findall(r"\b(\w{1,2}[CDHS]|JK)\b", sentence)) <= set(named)


@settings(max_examples=50)
@given(states(phase=Phase.DRAW), st.data())
def test_the_events_of_another_seats_draw_do_not_depend_on_the_card(state, data):
    twin = with_unseen_shuffled(state, state.to_move, random.Random(0))
    one, other = (Game(start).apply(start.legal_moves()[0]) for start in (state, twin))
    if (one.state.sets, one.state.aside) == (
        other.state.sets,
        other.state.aside,
    ) and one.state.phase == other.state.phase == Phase.PLAY:
        seat = data.draw(st.sampled_from([None, (state.to_move + 1) % state.variant.players]))
        assert one.events(seat)[-1] == other.events(seat)[-1]


@given(states(PARTNERSHIP.replace(rules=[PileTax()]), Phase.DRAW))
def test_the_history_of_a_draw_does_not_depend_on_the_card(state):
    twin = with_unseen_shuffled(state, state.to_move, random.Random(0))
    assert twin.apply(Draw()).history == state.apply(Draw()).history
