"""Building a position from the arguments of `GameState.new`, `arrange` and `replace`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack

import attrs

from queens._engine import dealing
from queens._engine.board import DRAW, PLAY, Board, Hands, Phase, Position, Round
from queens._engine.playable import check_banking, check_playable
from queens._engine.rulebook import Rulebook, rulebook_for
from queens._engine.sampling import fill_hands, sample_movers_cards
from queens._engine.tableau import NO_SETS, tableau_with
from queens._engine.validation import check_cut, check_position, spare_cards
from queens._model.arguments import as_int, one_for_each, require, require_number
from queens._model.cards import Card, CardsLike, to_card, to_cards
from queens._model.chance import shuffled, to_seed
from queens._model.codes import SINGLE, encode, holds, insert_card, replace_at, sort_cards, without
from queens._model.errors import InvalidStateError, quoted
from queens._model.history import History, Played
from queens._model.moves import Discard, Pass
from queens._model.persistent_list import PersistentList
from queens._model.results import RoundResult
from queens._model.sets import SetsLike
from queens._play import inputs
from queens._variant.variant import Variant

if TYPE_CHECKING:
    from queens import GameState


def deal_first_round(
    variant: Variant,
    *,
    seed: int | None,
    dealer: int | None,
    deck: CardsLike | None,
    cut: int | None,
    scores: Iterable[int] | None,
    round_number: int,
) -> tuple[Position, dealing.DealRecord]:
    rulebook, seed = rulebook_for(variant), to_seed(seed)
    check_playable(rulebook)
    number = require_number("round_number", round_number, 1)
    totals = inputs.read_scores(rulebook, scores)
    cuts: tuple[tuple[int, int], ...] = ()
    if dealer is None:
        first_dealer, all_cuts = dealing.cut_for_deal(rulebook, seed)
        dealer = (first_dealer + number - 1) % variant.players
        cuts = all_cuts if number == 1 else ()
    round = inputs.read_round(rulebook, number, dealer, totals, PersistentList())
    if round.rulebook is not rulebook:
        check_banking(round.rulebook)
    if deck is None:
        cards = dealing.shuffled_deck(rulebook, seed, number)
    else:
        cards = encode(to_cards(deck))
        require(
            not spare_cards(rulebook, cards),
            f"deck must hold all {len(rulebook.deck)} cards of variant.deck(), not {len(cards)}.",
        )
    if cut is None:
        cut = dealing.dealers_cut(round.rulebook, seed, number)
    round = attrs.evolve(round, cut=check_cut(round.rulebook, cut))
    position, record = dealing.deal(round, cards, seed)
    return position, record._replace(cuts=cuts)


class Arrangement(TypedDict, total=False):
    """The arguments of `GameState.arrange`, which are the keywords of `GameState.replace`."""

    variant: Variant
    hands: Iterable[CardsLike | int]
    sets: SetsLike | None
    feet: Iterable[CardsLike | int] | None
    aside: Iterable[CardsLike] | None
    pile: CardsLike | None
    stock: CardsLike
    rest: Literal["stock", "pile"]
    to_move: int
    phase: Phase | str
    scores: Iterable[int] | None
    turn: int | None
    dealer: int | None
    cut: int | None
    reshuffled: int
    round_number: int
    known: Iterable[CardsLike] | None
    taken: Card | str | None
    seed: int | None
    history: Iterable[Played] | None


@attrs.define
class _Draft:
    """A position that has only the cards that were named, and what it still lacks."""

    board: Board
    hands: Hands
    hand_sizes: tuple[int, ...]
    feet: Hands
    stock: bytes
    seed: int
    needs_upcard: bool
    rest: str

    def cards(self) -> bytes:
        return Position(self.board, self.hands, self.feet, self.stock, self.seed).cards()


def arrange_position(**given: Unpack[Arrangement]) -> Position:
    return _completed(_read_draft(given, PersistentList()))


def _read_draft(given: Arrangement, results: PersistentList[RoundResult]) -> _Draft:
    match, seed = rulebook_for(given["variant"]), to_seed(given["seed"])
    players, phase, rest = match.variant.players, given["phase"], given["rest"]
    require(phase in (DRAW, PLAY), f"phase must be 'draw' or 'play', not {quoted(phase)}.")
    require(rest in ("stock", "pile"), f"rest must be 'stock' or 'pile', not {quoted(rest)}.")
    to_move = require_number("to_move", given["to_move"], 0, players - 1)

    no_cards = (b"",) * players
    taken = None if given["taken"] is None else to_card(given["taken"])._code
    known = no_cards if taken is None else replace_at(no_cards, to_move, SINGLE[taken])
    if given["known"] is not None:
        known = inputs.read_hands(match, "known", given["known"])
    hands, hand_sizes = _named_and_sizes(match, "hands", given["hands"], known)
    if given["known"] is None and not holds(hands[to_move], known[to_move]):
        known = no_cards  # The card that was taken has been laid.
    given_feet = [0] * players if given["feet"] is None else given["feet"]
    feet, foot_sizes = _named_and_sizes(match, "feet", given_feet, no_cards)

    history, turn = inputs.read_history(match, given["history"]), given["turn"]
    if turn is None:
        turn = _default_turn(match.variant, to_move, phase, history)
    turn = require_number("turn", turn)
    round = _read_round(match, given, (to_move - turn - 1) % players, results)
    rulebook = round.rulebook
    if given["turn"] is None:
        turn = min(turn, rulebook.variant.turn_limit - 1)

    pile = given["pile"]
    if pile is None and phase == DRAW and history:
        last = history[-1]
        if last.turn == turn - 1 and isinstance(last.move, Discard):
            pile = [last.move.card]
    sets = [NO_SETS] * rulebook.side_count
    if given["sets"] is not None:
        sets = inputs.read_sets(rulebook, given["sets"])
    board = Board(
        round=round,
        phase=Phase(phase),
        to_move=to_move,
        turns_played=turn,
        tableaus=tuple(tableau_with(rulebook, side) for side in sets),
        pile=b"" if pile is None else encode(to_cards(pile)),
        taken=taken,
        known=known,
        history=history,
        foot_sizes=foot_sizes,
        aside=inputs.read_aside(rulebook, given["aside"]),
    )
    stock = encode(to_cards(given["stock"]))
    return _Draft(board, hands, hand_sizes, feet, stock, seed, needs_upcard=pile is None, rest=rest)


def _read_round(
    match: Rulebook, given: Arrangement, usual_dealer: int, results: PersistentList[RoundResult]
) -> Round:
    dealer = usual_dealer if given["dealer"] is None else given["dealer"]
    scores = inputs.read_scores(match, given["scores"])
    round = inputs.read_round(match, given["round_number"], dealer, scores, results)
    rulebook, cut = round.rulebook, given["cut"]
    check_banking(rulebook)
    if cut is None and rulebook.variant.cut_bonus:
        cut = dealing.cards_needed(rulebook.variant) - 1
    reshuffled = require_number("reshuffled", given["reshuffled"])
    return attrs.evolve(round, cut=check_cut(rulebook, cut), reshuffled=reshuffled)


def _completed(draft: _Draft) -> Position:
    """Shuffle the cards that were not named, deal them to wherever some are missing, and check."""
    board, hands, sizes, seed = draft.board, draft.hands, draft.hand_sizes, draft.seed
    rulebook, mover, pile = board.round.rulebook, board.to_move, board.pile
    shuffle = shuffled(spare_cards(rulebook, draft.cards()), seed, "arrange")
    spare = rulebook.without_aside(shuffle)
    if draft.needs_upcard:
        pile, spare = spare[:1], spare[1:]
    if board.phase is PLAY and sizes[mover] > len(hands[mover]):
        cards = sample_movers_cards(board, hands[mover], sizes[mover], spare, seed)
        hands = replace_at(hands, mover, sort_cards(hands[mover] + cards))
        spare = without(spare, cards)
    hands, spare = _filled("hands", hands, sizes, spare)
    if aside := rulebook.aside_in(shuffle):
        spare = shuffled(spare + aside, seed, "arrange/aside")
    feet, spare = _filled("feet", draft.feet, board.foot_sizes, spare)
    if draft.rest == "pile":
        position = Position(board._replace(pile=spare + pile), hands, feet, draft.stock, seed)
    else:
        position = Position(board._replace(pile=pile), hands, feet, draft.stock + spare, seed)
    check_position(position)
    return position


def _filled(name: str, hands: Hands, sizes: tuple[int, ...], spare: bytes) -> tuple[Hands, bytes]:
    hands, spare = fill_hands(hands, sizes, spare)
    require(tuple(map(len, hands)) == sizes, f"{name} asks for more cards than the deck has left.")
    return hands, spare


def _default_turn(variant: Variant, to_move: int, phase: str, history: History | None) -> int:
    """The default `turn`: the mover's first after the history, or else its second of the round."""
    if not history:
        return min(variant.players, variant.turn_limit - 1)
    last = history[-1]
    turn = last.turn + (to_move - last.seat) % variant.players
    has_ended = isinstance(last.move, Discard | Pass) or phase == DRAW
    return turn + variant.players if turn == last.turn and has_ended else turn


def _named_and_sizes(
    rulebook: Rulebook, name: str, by_seat: Iterable[CardsLike | int], known: Hands
) -> tuple[Hands, tuple[int, ...]]:
    """The cards named for each hand or foot, and its size. A number includes the known cards."""
    given = one_for_each(name, by_seat, len(known), "seat")
    named, sizes = [], []
    for seat, cards in enumerate(given):
        if as_int(cards) is None:
            named.append(sort_cards(encode(to_cards(cards))))
            sizes.append(len(named[-1]))
        else:
            fewest = max(1, len(known[seat])) if name == "hands" else 0
            named.append(known[seat])
            sizes.append(require_number(f"{name}[{seat}]", cards, fewest, len(rulebook.deck)))
    return tuple(named), tuple(sizes)


def replace_position(state: "GameState", changes: Arrangement) -> Position:
    if unknown := sorted(changes.keys() - Arrangement.__optional_keys__):
        raise TypeError(f"GameState.replace() got an unexpected keyword argument {unknown[0]!r}")
    old = state._board
    require(old.in_play, "A scored round cannot be changed. Start from the position before it.")
    match = rulebook_for(changes.get("variant", state.match_variant))
    require(
        all(len(result.sides) == match.side_count for result in old.round.results),
        "variant has another number of sides than the finished rounds.",
    )
    draft = _read_draft(_kept_keywords(state, match) | changes, old.round.results)
    # These are kept only as far as they fit the changes.
    if "taken" not in changes:
        draft.board = draft.board._replace(taken=_kept_taken(old, draft))
    if changes.get("known") is None:
        remembered = old._replace(known=(), taken=None) if "known" in changes else old
        draft.board = draft.board._replace(known=_kept_known(remembered, draft))
    if "stock" not in changes:
        draft.stock = _kept_stock(state._position.stock, draft)
    if "cut" not in changes and old.round.cut and draft.board.round.cut:
        draft.board = draft.board._replace(round=attrs.evolve(draft.board.round, cut=old.round.cut))
    try:
        return _completed(draft)
    except InvalidStateError as error:
        if "history" in changes or not draft.board.history:
            raise
        draft.board = draft.board._replace(history=PersistentList())
        _completed(draft)  # Raises if the history is not all that is wrong.
        raise InvalidStateError(f"{error} Give history=[] to forget the moves so far.") from None


def _kept_keywords(state: "GameState", match: Rulebook) -> Arrangement:
    """The keywords that do not depend on the changes. The others have their defaults."""
    return Arrangement(
        variant=state.match_variant,
        hands=state.hands,
        sets=[[laid.cards for laid in side] for side in state.sets],  # Other ranks may be wild now.
        feet=state.feet if any(state.feet) else None,
        aside=state.aside if any(state.aside) else None,
        pile=state.pile,
        stock=(),
        rest="stock",
        to_move=state.to_move,
        phase=state.phase,
        scores=state.scores,
        turn=state.turn,
        dealer=state.dealer,
        cut=None,
        reshuffled=state.reshuffled,
        round_number=state.round_number,
        known=None,
        taken=None,
        seed=state._position.seed,
        history=state._board.history if match.remembers else None,
    )


def _kept_taken(old: Board, draft: _Draft) -> int | None:
    board, seat = draft.board, old.to_move
    if old.taken is None or (board.phase, board.to_move) != (old.phase, seat):
        return None
    is_named = len(draft.hands[seat]) == draft.hand_sizes[seat]
    laid = b"".join(cards for sets in board.sets() for cards in sets)
    return old.taken if is_named and old.taken in draft.hands[seat] + laid else None


def _kept_known(old: Board, draft: _Draft) -> Hands:
    """The cards that were known and are still held, and one that is newly said to be taken."""
    taken, known = draft.board.taken, []
    for seat, hand in enumerate(draft.hands):
        seen = old.known[seat] if seat < len(old.known) else b""
        if seat == draft.board.to_move and taken is not None and taken not in (old.taken, *seen):
            seen = insert_card(seen, taken)
        known.append(_common(seen, hand))
    return tuple(known)


def _kept_stock(old: bytes, draft: _Draft) -> bytes:
    """The old stock, without the cards that now lie elsewhere. Unnamed cards leave its bottom."""
    rulebook = draft.board.round.rulebook
    free = without(rulebook.deck, draft.cards())
    stock = _common(old, free)
    named = len(b"".join(draft.hands + draft.feet))
    needed = sum(draft.hand_sizes + draft.board.foot_sizes) - named + int(draft.needs_upcard)
    # An aside card can fill no hand, so only the others are counted, and taken.
    lacking = max(0, needed - len(rulebook.without_aside(without(free, stock))))
    from_bottom = stock[::-1]
    return without(from_bottom, rulebook.without_aside(from_bottom)[:lacking])[::-1]


def _common(cards: bytes, others: bytes) -> bytes:
    """The `cards`, in their order, that `others` has too. Of equal cards, the first are kept."""
    return without(cards[::-1], without(cards, others))[::-1]
