"""The layout of each object that is not saved field by field as it is.

A record class has exactly the keys of the saved JSON. A `_record_...` function turns an object into
its record, and a `_restore_...` function validates a record and rebuilds the object. `LAYOUTS`, at
the end, lists them. The names of the record classes appear in the published schemas.
"""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, NewType, TypeVar

import attrs

from queens._engine.board import GAME_OVER, PLAY, ROUND_OVER, Board, Phase, Position
from queens._engine.dealing import DealRecord, Replacement, at_the_deal
from queens._engine.rulebook import rulebook_for
from queens._engine.scoring import LAID_ASIDE
from queens._engine.standing import rules_give_answers
from queens._engine.tableau import tableau_with
from queens._engine.turn import without_rules
from queens._engine.validation import check_history, check_position, spare_cards
from queens._model.arguments import one_for_each, require, require_number
from queens._model.cards import CARDS, Card
from queens._model.codes import code_of, decode, encode
from queens._model.errors import ParseError, QueensError
from queens._model.history import Played
from queens._model.moves import Move, Pass, Take
from queens._model.persistent_list import PersistentList
from queens._model.refusals import IllegalMoveError, Reason
from queens._model.results import RoundResult, SideScore
from queens._model.sets import BookKind, CardSet, Opening
from queens._play import internals
from queens._play.game import Game, game_from
from queens._play.inputs import read_aside, read_hands, read_history, read_round, read_sets
from queens._play.internals import board_of, first_deal_of, position_of, turn_of
from queens._play.pad_entries import Entry
from queens._play.public_fields import PublicFields
from queens._play.score_pad import ScorePad
from queens._play.state import GameState, PlayerView, state_at, view_at
from queens._variant.options import OPTIONS
from queens._variant.variant import Variant
from queens.formats._converter import with_location
from queens.formats._replay import replay
from queens.formats._text import check_clock

T = TypeVar("T")
Cards = tuple[Card, ...]
# These types have hooks of their own in `_documents`.
Seed = NewType("Seed", int)  # Written as a string, as JavaScript would round the number.
Bonus = NewType("Bonus", tuple[str, int])  # A rule's name, and the points that it gave.
Fields = NewType("Fields", dict[str, Any])  # of a rule
Details = NewType("Details", dict[str, Any])  # of an `IllegalMoveError`

MAX_MOVES = 250_000


# States and views


@attrs.frozen
class PlayedRecord:
    turn: int
    seat: int
    move: Move
    took: Cards


@attrs.frozen(kw_only=True)
class PublicRecord:
    """The keys that a state and a view share."""

    variant: Variant
    phase: Phase
    to_move: int
    dealer: int
    round_number: int
    turn: int
    cut: int | None
    sets: tuple[tuple[CardSet, ...], ...]
    pile: Cards
    taken: Card | None
    known: tuple[Cards, ...]
    reshuffled: int
    scores: tuple[int, ...]
    rounds: tuple[RoundResult, ...]
    winners: tuple[int, ...]
    is_over: bool
    history: tuple[PlayedRecord, ...] | None = None
    # Only an arranged position may have gaps. Unless this is set, the history must be complete.
    history_has_gaps: bool = False
    former_rules: tuple[str, ...] = ()  # Rules that gave bonuses before the variant was replaced.
    aside: tuple[Cards, ...] | None = None  # Saved if the round has `aside_cards`.


@attrs.frozen
class CutRecord:
    seat: int
    card: Card


@attrs.frozen
class ReplacementRecord:
    seat: int
    card: Card
    drawn: Card


@attrs.frozen
class PreludeRecord:
    """What happened in the first deal of a match: see `DealRecord`."""

    cuts: tuple[CutRecord, ...]
    buried: Cards
    replacements: tuple[ReplacementRecord, ...] = ()


@attrs.frozen
class StateRecord(PublicRecord):
    hands: tuple[Cards, ...]
    stock: Cards
    seed: Seed
    prelude: PreludeRecord | None
    feet: tuple[Cards, ...] | None = None  # Saved if the round has a `foot_size`.


@attrs.frozen
class PileStatusRecord:
    ways: tuple[Take, ...]
    is_stopped: bool
    is_frozen: bool
    text: str


@attrs.frozen
class ToGoOutRecord:
    books: int
    text: str


@attrs.frozen
class ViewRecord(PublicRecord):
    seat: int | None
    hand: Cards
    hand_sizes: tuple[int, ...]
    stock_size: int
    legal_moves: tuple[Move, ...]
    # For front-ends, which could not work these out.
    round_variant: Variant | None = None
    to_open: tuple[Opening, ...] | None = None
    foot_sizes: tuple[int, ...] | None = None  # Saved if the round has a `foot_size`.
    # Saved if rules bear on them. Loading works them out again, as a rule may have been reworded.
    pile_status: tuple[PileStatusRecord, ...] | None = None
    to_go_out: tuple[ToGoOutRecord | None, ...] | None = None
    has_opened: tuple[bool, ...] | None = None
    laid_points: tuple[int, ...] | None = None
    book_kind: tuple[tuple[BookKind | None, ...], ...] | None = None
    is_closed: tuple[tuple[bool, ...], ...] | None = None
    ends_round: tuple[Move, ...] | None = None


def _record_state(state: GameState) -> StateRecord:
    fields: dict[str, Any] = {"seed": position_of(state).seed, "prelude": None}
    if deal := first_deal_of(state):
        cuts = [CutRecord(seat, CARDS[card]) for seat, card in deal.cuts]
        replaced = [ReplacementRecord(seat, *decode(cards)) for seat, *cards in deal.replacements]
        fields["prelude"] = PreludeRecord(tuple(cuts), decode(deal.buried), tuple(replaced))
    if state.variant.foot_size:
        fields["feet"] = state.feet
    return _complete_record(state, StateRecord, fields)


def _record_view(view: PlayerView) -> ViewRecord:
    fields: dict[str, Any] = {"legal_moves": view.legal_moves()}
    if view.variant != view.match_variant:
        fields["round_variant"] = view.variant
    if board_of(view).round.has_opening_minimum:
        fields["to_open"] = view.to_open
    if view.variant.foot_size:
        fields["foot_sizes"] = view.foot_sizes
    if rules_give_answers(board_of(view).round):
        fields |= _standing(view)
    return _complete_record(view, ViewRecord, fields)


def _standing(view: PlayerView) -> dict[str, Any]:
    """The fields of a `ViewRecord` that say where each side stands."""
    return {
        "pile_status": tuple(
            PileStatusRecord(tuple(sorted(one.ways)), one.is_stopped, one.is_frozen, str(one))
            for one in view.pile_status
        ),
        "to_go_out": tuple(one and ToGoOutRecord(one.books, str(one)) for one in view.to_go_out),
        "has_opened": view.has_opened,
        "laid_points": view.laid_points,
        "book_kind": tuple(tuple(map(view.book_kind, sets)) for sets in view.sets),
        "is_closed": tuple(tuple(map(view.is_closed, sets)) for sets in view.sets),
        "ends_round": tuple(move for move in view.legal_moves() if view.after(move).ends_round),
    }


def _complete_record(source: PublicFields, into: Callable[..., T], fields: dict[str, Any]) -> T:
    """Add what states and views share to `fields`, and copy the other required keys."""
    former = _rules_that_gave_points(source.rounds) - {rule.name for rule in source.variant.rules}
    fields |= {"variant": source.match_variant, "former_rules": tuple(sorted(former))}
    if board_of(source).round.rulebook.remembers:
        fields["history"] = tuple(_copy_fields(played, PlayedRecord) for played in source.history)
        fields["history_has_gaps"] = not check_history(board_of(source))
    if source.variant.aside_cards:
        fields["aside"] = source.aside
    copied = {key: getattr(source, key) for key in required_keys(into) if key not in fields}
    return into(**fields, **copied)


def _rules_that_gave_points(results: Iterable[RoundResult]) -> set[str]:
    names = {name for result in results for side in result.sides for name, _ in side.bonuses}
    return names - {LAID_ASIDE}


def _restore_state(record: StateRecord) -> GameState:
    feet = read_hands(rulebook_for(record.variant), "feet", _or_empty(record, record.feet, ()))
    board = _restore_board(record, tuple(map(len, feet)))
    hands = read_hands(board.round.rulebook, "hands", record.hands)
    position = Position(board, hands, feet, encode(record.stock), record.seed)
    check_position(position)
    first_deal = _restore_first_deal(record.prelude, state_at(position)) if record.prelude else None
    return state_at(position, first_deal)


def _restore_first_deal(record: PreludeRecord, state: GameState) -> DealRecord:
    variant = state.variant
    require(
        (state.turn, state.phase) == (0, Phase.DRAW)
        and (len(state.pile) == 1 or (state.pile and variant.cover_wild_upcard))
        and not any([*state.sets, *state.known, *state.rounds, state.reshuffled])
        and all(len(hand) == variant.hand_size for hand in state.hands)
        and all(len(foot) == variant.foot_size for foot in state.feet)
        and state.to_move == (state.dealer + 1) % variant.players,
        "prelude must be null unless the state is the first deal of a match.",
    )
    require(
        all(0 <= cut.seat < variant.players for cut in record.cuts),
        "prelude.cuts names a seat that is not at the table.",
    )
    require(
        all(variant.is_wild(card) or card in variant.aside_cards for card in record.buried),
        "prelude.buried holds a natural card.",
    )
    _check_replacements(record.replacements, state)
    return DealRecord(
        tuple((cut.seat, code_of(cut.card)) for cut in record.cuts),
        encode(record.buried),
        tuple(Replacement(one.seat, *encode([one.card, one.drawn])) for one in record.replacements),
    )


def _check_replacements(replacements: tuple[ReplacementRecord, ...], state: GameState) -> None:
    """Check that undoing them, last first, takes back exactly the cards that lie aside."""
    hands = [list(hand) for hand in state.hands]
    aside = [list(cards) for cards in state.aside]
    problem = "prelude.replacements do not match the hands and the cards laid aside."
    for one in reversed(replacements):
        require(one.seat in range(len(hands)) and one.drawn in hands[one.seat], problem)
        own = aside[state.variant.side_of(one.seat)]
        require(one.card in own, problem)
        own.remove(one.card)
        hands[one.seat].remove(one.drawn)
        hands[one.seat].append(one.card)
    require(not any(aside), problem)


def _or_empty(record: PublicRecord, by_seat: tuple[T, ...] | None, empty: T) -> tuple[T, ...]:
    """The entries of a key about the feet, which is left out if the round has none."""
    return (empty,) * record.variant.players if by_seat is None else by_seat


def _restore_view(record: ViewRecord) -> PlayerView:
    check_clock()  # A list of events may hold many views.
    seat, players = record.seat, record.variant.players
    hand = encode(sorted(record.hand))
    foot_sizes = _or_empty(record, record.foot_sizes, 0)
    one_for_each("foot_sizes", foot_sizes, players, "seat")
    board = _restore_board(record, foot_sizes)
    rulebook = board.round.rulebook
    for size in foot_sizes:
        require_number("foot_sizes: a size", size, 0, rulebook.variant.foot_size)
    sizes = one_for_each("hand_sizes", record.hand_sizes, players, "seat")
    seen = list(board.known)
    if seat is None:
        require(not hand, "hand must be empty for a spectator.")
    else:
        require_number("seat", seat, 0, players - 1)
        seen[seat] = hand
        require(sizes[seat] == len(hand), f"hand_sizes[{seat}] is not the size of hand.")
    for index, (size, cards) in enumerate(zip(sizes, seen, strict=True)):
        require(
            size >= len(cards), f"hand_sizes[{index}] is smaller than the number of known cards."
        )
    spare_cards(rulebook, board.face_up() + b"".join(seen))
    left_for_stock = len(rulebook.deck) - len(board.face_up()) - sum(sizes + foot_sizes)
    require(
        0 <= record.stock_size == left_for_stock,
        "stock_size, hand_sizes and the visible cards do not add up to the deck.",
    )
    require_number("to_move", record.to_move, 0, players - 1)
    view = view_at(board, seat, hand, sizes, record.stock_size)
    # A view is valid if it could be of a valid state, or if `preview` has emptied its hand.
    if not (board.phase is PLAY and seat == board.to_move and not hand):
        state = position_of(view.sample(0))
        require(
            tuple(map(len, state.hands)) == sizes, "hand_sizes would need aside cards in hands."
        )
        check_position(state)
    require(
        _could_be_legal_moves(record.legal_moves, view), "legal_moves are not those of this view."
    )
    require(record.round_variant in (None, view.variant), "round_variant is not this round's.")
    require(record.to_open in (None, view.to_open), "to_open is not what the sides have to lay.")
    return view


def _could_be_legal_moves(moves: tuple[Move, ...], view: PlayerView) -> bool:
    """Whether `moves` could have been the view's legal moves when it was saved.

    The house rules, or the search that looks ahead for them, may have allowed other moves then.
    So if there are rules, the moves are checked only against the options.
    """
    is_deciding = board_of(view).in_play and view.seat == view.to_move and view.hand
    if not (view.variant.rules and is_deciding):
        return moves == view.legal_moves()
    allowed = {Pass(), *without_rules(turn_of(view)).legal_moves()}
    return bool(moves) and allowed.issuperset(moves)


def _restore_board(record: PublicRecord, foot_sizes: tuple[int, ...]) -> Board:
    match = rulebook_for(record.variant)
    rule_names = {*record.former_rules, *(rule.name for rule in match.variant.rules)}
    for index, result in enumerate(record.rounds):
        one_for_each(f"rounds[{index}].sides", result.sides, match.side_count, "side")
        require(
            result.went_out in (None, *range(record.variant.players)),
            f"rounds[{index}].went_out is not a seat.",
        )
        require(
            _rules_that_gave_points([result]) <= rule_names,
            f"rounds[{index}] has a bonus from a rule that is not in the variant.",
        )
    scores = one_for_each("scores", record.scores, match.side_count, "side")
    results = PersistentList.of(record.rounds)
    before = at_the_deal(scores, results, record.phase in (ROUND_OVER, GAME_OVER))
    round = attrs.evolve(
        read_round(match, record.round_number, record.dealer, *before),
        cut=record.cut,
        scores=scores,
        results=results,
        reshuffled=record.reshuffled,
        winners=record.winners,
    )
    rulebook = round.rulebook
    require(record.history is not None or not rulebook.remembers, "history is missing.")
    moves = [_copy_fields(played, Played) for played in record.history or ()]
    board = Board(
        round=round,
        phase=record.phase,
        to_move=record.to_move,
        turns_played=record.turn,
        tableaus=tuple(tableau_with(rulebook, sets) for sets in read_sets(rulebook, record.sets)),
        pile=encode(record.pile),
        taken=None if record.taken is None else code_of(record.taken),
        known=read_hands(rulebook, "known", record.known),
        history=read_history(rulebook, None if record.history is None else moves),
        foot_sizes=foot_sizes,
        aside=read_aside(rulebook, record.aside),
    )
    require(
        check_history(board) or record.history_has_gaps, "history leaves out some of the moves."
    )
    require(record.is_over == (board.phase is GAME_OVER), "is_over and phase disagree.")
    return board


# Games


@attrs.frozen
class GameRecord:
    start: GameState
    moves: tuple[Move, ...]
    # Saved only if there are rules, to detect that their code has changed by the time of loading.
    rounds: tuple[RoundResult, ...] = ()
    winners: tuple[int, ...] = ()
    moves_before: int = 0  # Dropped by a checkpoint.


def check_move_count(moves: int, limit: int) -> None:
    if moves > limit:
        raise ParseError(f"A saved game may have {limit:,} moves, and this has {moves:,}.")


def _record_game(game: Game) -> GameRecord:
    check_move_count(game.move_count - game.moves_before, MAX_MOVES)
    rounds = game.state.rounds[len(game.start.rounds) :] if game.start.variant.rules else ()
    winners = game.state.winners if rounds else ()
    return GameRecord(game.start, game.moves, rounds, winners, game.moves_before)


def _restore_game(record: GameRecord) -> Game:
    before = require_number("moves_before", record.moves_before)
    require(not (before and first_deal_of(record.start)), "moves_before must be 0 at a first deal.")
    return replay(game_from(record.start, before), record.moves, record.rounds, record.winners)


# Score pads


@attrs.frozen
class EntryRecord:
    sets: tuple[tuple[CardSet, ...], ...]
    hands: tuple[Cards, ...]
    went_out: int | None
    exact_cut: int | None
    dealer: int
    extra: tuple[int, ...] | None = None
    aside: tuple[Cards, ...] | None = None
    concealed: bool = False


@attrs.frozen
class ScorePadRecord:
    variant: Variant
    rounds: tuple[EntryRecord, ...]
    scores: tuple[int, ...] | None = None  # The totals that were carried over to this pad.
    round_number: int = 1  # Of the first of `rounds`.


def _record_pad(pad: ScorePad) -> ScorePadRecord:
    rounds = tuple(_copy_fields(entry, EntryRecord) for entry in internals.entries_of(pad))
    scores, first = internals.carried_over(pad), internals.first_round_of(pad)
    return ScorePadRecord(pad.variant, rounds, scores if any(scores) else None, first)


def _restore_pad(record: ScorePadRecord) -> ScorePad:
    pad = internals.blank_pad(record.variant, record.scores, record.round_number)
    for index, entry in enumerate(record.rounds):
        check_clock()
        try:
            pad = internals.with_entry(pad, Entry(**attrs.asdict(entry, recurse=False)))
        except QueensError as error:
            raise with_location(f"rounds[{index}]", error) from None
    return pad


# Scores, rules and errors


@attrs.frozen
class SideScoreRecord:
    sets: int
    held: int
    cut_bonus: int
    going_out_bonus: int
    total: int
    bonuses: tuple[Bonus, ...] = ()


def _record_side_score(score: SideScore) -> SideScoreRecord:
    return _copy_fields(score, SideScoreRecord)


def _restore_side_score(record: SideScoreRecord) -> SideScore:
    score = _copy_fields(record, SideScore)
    parts = (score.sets, score.held, score.cut_bonus, score.going_out_bonus)
    require(min(parts) >= 0, "Only total and the points in bonuses can be negative.")
    require(record.total == score.total, f"total must be {score.total}.")
    return score


@attrs.frozen
class RuleRecord:
    name: str
    fields: Fields


@attrs.frozen
class ErrorRecord:
    reason: Reason
    move: Move | None
    sentence: str
    details: Details


def _record_error(error: IllegalMoveError) -> ErrorRecord:
    move = error.move if isinstance(error.move, Move) else None
    return ErrorRecord(error.reason, move, str(error), Details(dict(error.details)))


def _restore_error(record: ErrorRecord) -> IllegalMoveError:
    return IllegalMoveError(record.sentence, record.reason, record.move, record.details)


def _copy_fields(source: object, into: Callable[..., T]) -> T:
    """Build the attrs class `into` from the attributes of `source` that have its fields' names."""
    names = attrs.fields_dict(into)  # type: ignore[arg-type]
    return into(**{name: getattr(source, name) for name in names})


def required_keys(cls: Any) -> list[str]:
    """The keys that every saved object of this class has.

    Keys that were added after the first release are written only if they differ from their default.
    """
    if cls is Variant:
        return [name for name, option in OPTIONS.items() if not option.since]
    return [field.name for field in attrs.fields(cls) if field.default is attrs.NOTHING]


class Layout(NamedTuple):
    record_class: type
    record: Callable[[Any], Any]
    restore: Callable[[Any], Any]


LAYOUTS: dict[type, Layout] = {
    GameState: Layout(StateRecord, _record_state, _restore_state),
    PlayerView: Layout(ViewRecord, _record_view, _restore_view),
    Game: Layout(GameRecord, _record_game, _restore_game),
    ScorePad: Layout(ScorePadRecord, _record_pad, _restore_pad),
    SideScore: Layout(SideScoreRecord, _record_side_score, _restore_side_score),
    IllegalMoveError: Layout(ErrorRecord, _record_error, _restore_error),
}
