"""A view and a score sheet as plain text, and the labels that the SVG picture also uses."""

import textwrap
import unicodedata
from collections.abc import Iterable

from queens._engine.board import Phase
from queens._engine.scoring import LAID_ASIDE
from queens._model.arguments import check_instance
from queens._model.cards import Card, Suit, plural
from queens._model.errors import QueensError, quoted
from queens._model.results import points_text
from queens._model.sets import CardSet
from queens._model.text import Names, counted, join_words, seat_name, side_name
from queens._play.internals import board_of, first_round_of
from queens._play.public_fields import PublicFields
from queens._play.score_pad import ScorePad
from queens._play.state import GameState, PlayerView

SUIT_SYMBOLS = dict(zip(Suit, "♣♦♥♠", strict=True))

_COLUMNS = 79
_PILE_SHOWN = 12
_NAME_COLUMNS = 24


def text(view: PlayerView, *, names: Names = None, ascii: bool = False) -> str:
    """The table as one seat sees it, for a terminal or a chat. With `ascii`, suits are letters.

    >>> from queens import Variant
    >>> state = GameState.arrange(
    ...     Variant.mille(), hands=["QS QH 2C", "5D 5H"], sets=[["7C 7D 7H"], []], pile="4C QD"
    ... )
    >>> print(text(state.view(0), names=["North", "South"]))
    Round 1: North to draw
    North: 0 points, holds 3, to move
      [7♣ 7♦ 7♥]
    South: 0 points, holds 2, dealer
    Stock: 94   Pile (2): 4♣ Q♦ <- top
    Hand: Q♥ Q♠ 2♣
    """
    check_instance("view", view, PlayerView)

    def show(cards: Iterable[Card], space: str = " ") -> str:
        return space.join(map(str if ascii else _with_suit_symbol, cards))

    lines = _wrap(status_line(view, names))
    lines += _wrap(wilds_line(view))
    seats, sides = seat_names(view, names), side_names(view, names)
    for side, sets in enumerate(view.sets):
        members = range(side, view.variant.players, view.variant.side_count)
        heading = f"{sides[side]}: {counted(view.scores[side], 'point', commas=False)}"
        if needs := opening_note(view, side):
            heading += f", {needs}"
        if len(members) == 1:
            lines += _wrap(f"{heading}, {_seat_notes(view, side, show(view.known[side]))}")
        else:
            lines += _wrap(heading)
            for seat in members:
                lines += _wrap(f"  {seats[seat]} {_seat_notes(view, seat, show(view.known[seat]))}")
        if sets:
            # NUL stands in for the spaces in a set, so that only a very long set is wrapped.
            laid = [
                show(one.cards, "\0" if len(one.cards) < 18 else " ")
                + "".join(f"\0{tag}" for tag in set_tags(view, one))
                for one in sets
            ]
            lines += [line.replace("\0", " ") for line in _wrap(f"  [{'] ['.join(laid)}]", "  ")]
        if view.aside[side]:
            lines += _wrap(f"  Aside: {show(view.aside[side])}")
        if missing := going_out_note(view, side):
            lines += _wrap(f"  {missing}", "  ")
    hidden = "... " if len(view.pile) > _PILE_SHOWN else ""
    pile = f"{hidden}{show(view.pile[-_PILE_SHOWN:])} <- top" if view.pile else "empty"
    lines += _wrap(f"Stock: {view.stock_size}   Pile ({len(view.pile)}): {pile}")
    lines += _wrap(pile_note(view), "")
    if view.seat is not None:
        lines += _wrap(f"Hand: {show(view.hand) or 'empty'}", "      ")
    output = "\n".join(lines)
    return _to_ascii(output) if ascii else output


def score_sheet(source: GameState | PlayerView | ScorePad, *, names: Names = None) -> str:
    """Each round's score for each side, the totals, and the winner if there is one."""
    if not isinstance(source, GameState | PlayerView | ScorePad):
        raise QueensError(
            f"A score sheet needs a state, a view or a ScorePad, not {quoted(source)}."
        )
    seats = seat_names(source, names)
    sides = [truncate(side, _NAME_COLUMNS) for side in side_names(source, names)]
    rounds = source.rounds
    if isinstance(source, ScorePad):
        first_round = first_round_of(source)
    else:
        last_scored = source.round_number - 1 if board_of(source).in_play else source.round_number
        first_round = last_scored - len(rounds) + 1
    # An arranged position may start with scores that come from none of these rounds.
    totals = [
        score - sum(result.sides[side].total for result in rounds)
        for side, score in enumerate(source.scores)
    ]
    has_aside = any(LAID_ASIDE in dict(side.bonuses) for result in rounds for side in result.sides)
    details = "Bonuses" if has_aside else "House rules"
    rows = [["Round", "Side", "Sets", "Held", "Bonus", "Score", "Total", "Out", details]]
    if any(totals) or not rounds:
        for name, total in zip(sides, totals, strict=True):
            rows.append(["", name, "", "", "", "", str(total), "", ""])
    for number, result in enumerate(rounds, first_round):
        out = "blocked" if result.went_out is None else truncate(seats[result.went_out], 12)
        out_side = 0 if result.went_out is None else source.variant.side_of(result.went_out)
        for side, score in enumerate(result.sides):
            totals[side] += score.total
            bonus = score.total - score.sets + score.held
            figures = map(str, [score.sets, -score.held, bonus, score.total, totals[side]])
            round_cell = str(number) if side == 0 else ""
            out_cell = out if side == out_side else ""
            rows.append([round_cell, sides[side], *figures, out_cell, points_text(score.bonuses)])
    if not any(row[-1] for row in rows[1:]):  # No rule gave points, so drop that column.
        rows = [row[:-1] for row in rows]
    lines = _format_table(rows, left_aligned={1, 7, 8})
    if source.winners:
        lines.append(f"{_winners_line(source, names)}.")
    return "\n".join(lines)


def _seat_notes(view: PlayerView, seat: int, known: str) -> str:
    notes = [f"holds {view.hand_sizes[seat]}"]
    if known and seat != view.seat:
        is_whole_hand = len(view.known[seat]) == view.hand_sizes[seat]
        notes[0] += f" ({known})" if is_whole_hand else f" (with {known})"
    if foot := foot_note(view, seat):
        notes.append(foot)
    if seat == view.dealer:
        notes.append("dealer")
    if seat == view.to_move and not view.is_over:
        notes.append("to move")
    return ", ".join(notes)


def _with_suit_symbol(card: Card) -> str:
    return f"{card.rank}{SUIT_SYMBOLS[card.suit]}" if card.suit else str(card)


def _wrap(line: str, indent: str = "    ") -> list[str]:
    return textwrap.wrap(line, _COLUMNS, subsequent_indent=indent, break_on_hyphens=False)


def _format_table(rows: list[list[str]], left_aligned: set[int]) -> list[str]:
    widths = [max(map(_display_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        cells = []
        for column, cell in enumerate(row):
            padding = " " * (widths[column] - _display_width(cell))
            cells.append(cell + padding if column in left_aligned else padding + cell)
        lines.append("  ".join(cells).rstrip())
    return lines


def _to_ascii(output: str) -> str:
    letters = (c for c in unicodedata.normalize("NFKD", output) if not unicodedata.combining(c))
    return "".join(letters).encode("ascii", "replace").decode()


# Labels that the SVG picture also uses


def seat_names(source: PublicFields | ScorePad, names: Names) -> list[str]:
    return [seat_name(seat, names) for seat in range(source.variant.players)]


def side_names(source: PublicFields | ScorePad, names: Names) -> list[str]:
    sides, players = source.variant.side_count, source.variant.players
    return [side_name(side, sides, players, names) for side in range(sides)]


def status_line(source: PublicFields, names: Names) -> str:
    """One line that says who must do what, or who has won."""
    mover = seat_names(source, names)[source.to_move]
    match source.phase:
        case Phase.DRAW:
            return f"Round {source.round_number}: {mover} to draw"
        case Phase.PLAY:
            return f"Round {source.round_number}: {mover} to lay or discard"
        case Phase.ROUND_OVER:
            return f"Round {source.round_number} is over: {mover} to deal"
    return _winners_line(source, names)


def _winners_line(source: PublicFields | ScorePad, names: Names) -> str:
    winners = join_words([side_names(source, names)[side] for side in source.winners])
    return f"{winners} {'won' if len(source.winners) == 1 else 'tied for'} the match"


def opening_note(source: PublicFields, side: int) -> str:
    """What a side must still lay to open. Empty if it has opened, or if any first set will do."""
    missing = source.to_open[side]
    board = board_of(source)
    if not (board.in_play and board.round.has_opening_minimum and (missing.points or missing.sets)):
        return ""
    more = "more " if source.sets[side] else ""
    needs = [counted(missing.points, f"{more}point", commas=False)] if missing.points else []
    # Beside the points, there is no need to mention that a first set is needed.
    is_implied = missing.points and missing.sets == 1 and not source.sets[side]
    if missing.sets and not is_implied:
        needs.append(counted(missing.sets, f"{more}set"))
    return f"needs {join_words(needs)} to open"


def foot_note(source: PublicFields, seat: int) -> str:
    """The size of a seat's foot, or that it has been picked up. Empty in a round with no feet."""
    if not (source.variant.foot_size and board_of(source).in_play):
        return ""
    return f"foot {source.foot_sizes[seat] or 'taken'}"


def set_tags(source: PublicFields, laid: CardSet) -> list[str]:
    """A set's kind, if it is a book, and whether it is closed."""
    tags = source.book_kind(laid), "closed" if source.is_closed(laid) else None
    return [tag for tag in tags if tag]


def going_out_note(source: PublicFields, side: int) -> str:
    return str(source.to_go_out[side] or "") if board_of(source).in_play else ""


def pile_note(view: PlayerView) -> str:
    """What the pile takes for the viewer's side, or the mover's. Empty unless a rule has a say."""
    board = board_of(view)
    if not (board.in_play and board.pile and board.round.rulebook.refuse_take_rules):
        return ""
    seat = view.to_move if view.seat is None else view.seat
    return str(view.pile_status[view.variant.side_of(seat)])


def wilds_line(source: PublicFields) -> str:
    """A line that names this round's wild ranks. Empty unless a rule may change them."""
    if not board_of(source).round.match_rulebook.round_options_rules:
        return ""
    ranks = [plural(rank) for rank in sorted(source.variant.wild_ranks)]
    return f"Wild: {join_words(ranks) or 'none'}"


def _display_width(text: str) -> int:
    """How many terminal columns the text fills."""
    return sum(
        2 if unicodedata.east_asian_width(char) in "WF" else 1
        for char in text
        if unicodedata.category(char) not in ("Mn", "Me", "Cf")
    )


def truncate(text: str, columns: int) -> str:
    """The text, cut short with ".." if it is wider than `columns`."""
    if _display_width(text) <= columns:
        return text
    text = text[:columns]
    while _display_width(text) > columns - 2:
        text = text[:-1]
    return text + ".."
