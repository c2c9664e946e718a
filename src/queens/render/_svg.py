"""A view as a picture of a card table."""

from collections.abc import Sequence
from html import escape
from math import ceil
from textwrap import wrap

from queens._model.arguments import check_instance
from queens._model.cards import Card, Suit
from queens._model.text import Names, counted
from queens._play.state import PlayerView
from queens._variant.variant import Variant
from queens.render._text import (
    SUIT_SYMBOLS,
    foot_note,
    going_out_note,
    opening_note,
    pile_note,
    seat_names,
    set_tags,
    side_names,
    status_line,
    truncate,
    wilds_line,
)

_Cards = tuple[Card, ...]

_WIDTH, _MARGIN = 760, 20
_INNER_WIDTH = _WIDTH - 2 * _MARGIN
_CARD_WIDTH, _CARD_HEIGHT = 50, 70
_STEP = 21  # How much of a covered card shows: enough for "10".
_SET_SCALE = 0.74  # The scale of the cards in sets.
_NOTE_LETTER, _NOTE_LINE = 6.2, 18  # The width of a letter, and the height of a line.
_BACKGROUND, _PANEL = "#17563a", "#10422c"
_TEXT, _DIM_TEXT, _GOLD = "#f4f1e6", "#b5d1c0", "#f2c14e"
_SUIT_COLOURS = {Suit.DIAMONDS: "#c0262d", Suit.HEARTS: "#c0262d", None: "#6b3fa0"}


def svg(view: PlayerView, *, names: Names = None) -> str:
    """The table as one seat sees it, as a self-contained SVG document.

    A notebook shows a `PlayerView` this way automatically. Wild cards are tinted gold.
    """
    check_instance("view", view, PlayerView)
    title = status_line(view, names)
    canvas = _Canvas(view.variant)
    canvas.label(_MARGIN, 34, truncate(title, 64), size=18, bold=True)
    y = _draw_seats(canvas, view, seat_names(view, names), 50)
    if wilds := wilds_line(view):
        canvas.label(_MARGIN, y + 10, truncate(wilds, 100), fill=_GOLD)
        y += 18
    y = _draw_stock_and_pile(canvas, view, y + 12)
    y = _draw_sides(canvas, view, side_names(view, names), y + 14)
    if view.seat is not None:
        y = _draw_hand(canvas, view, seat_names(view, names)[view.seat], y + 6)
    height = round(y + _MARGIN - 8)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{height}" '
        f'viewBox="0 0 {_WIDTH} {height}" role="img" font-family="Helvetica, Arial, sans-serif">'
        f"<title>{escape(title)}</title>"
        f'<rect width="{_WIDTH}" height="{height}" rx="16" fill="{_BACKGROUND}"/>'
        f"{''.join(canvas.parts)}</svg>"
    )


class _Canvas:
    """Collects the SVG elements of one picture."""

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self.parts: list[str] = []

    def box(self, x: float, y: float, w: float, h: float, fill: str, edge: str = "none") -> None:
        self.parts.append(
            f'<rect x="{x:g}" y="{y:g}" width="{w:g}" height="{h:g}" rx="6" '
            f'fill="{fill}" stroke="{edge}"/>'
        )

    def label(
        self,
        x: float,
        y: float,
        words: str,
        *,
        size: int = 13,
        fill: str = _TEXT,
        bold: bool = False,
        anchor: str = "start",
    ) -> None:
        self.parts.append(
            f'<text x="{x:g}" y="{y:g}" font-size="{size}" fill="{fill}" text-anchor="{anchor}" '
            f'font-weight="{"bold" if bold else "normal"}">{escape(words)}</text>'
        )

    def notes(self, x: float, y: float, lines: list[str], fill: str) -> None:
        for number, line in enumerate(lines):
            self.label(x, y + number * _NOTE_LINE, line, size=12, fill=fill)

    def fan(self, x: float, y: float, cards: Sequence[Card], step: float, scale: float = 1) -> None:
        """Draw a row of overlapping cards, each `step` to the right of the one before."""
        for place, card in enumerate(cards):
            left = x + place * step * scale
            self.parts.append(f'<g transform="translate({left:g} {y:g}) scale({scale:g})">')
            self._face(card, covered=place < len(cards) - 1)
            self.parts.append("</g>")

    def _face(self, card: Card, covered: bool) -> None:
        background = "#ffefb8" if self.variant.is_wild(card) else "#fffdf7"
        colour = _SUIT_COLOURS.get(card.suit, "#1c1c22")
        # U+FE0E stops the suit from being drawn as an emoji.
        symbol = SUIT_SYMBOLS[card.suit] + "\ufe0e" if card.suit else "★"
        self.box(0, 0, _CARD_WIDTH, _CARD_HEIGHT, background, "#77776f")
        size = 16 if len(str(card.rank)) == 1 else 14
        self.label(11, 18, str(card.rank), size=size, fill=colour, bold=True, anchor="middle")
        self.label(11, 34, symbol, size=16, fill=colour, anchor="middle")
        if not covered:
            self.label(34, 62, symbol, size=28, fill=colour, anchor="middle")


# Each `_draw_...` function draws one band of the picture from `top` down, and returns its bottom.


def _draw_seats(canvas: _Canvas, view: PlayerView, names: list[str], top: float) -> float:
    rows = ceil(len(names) / 5)
    columns = ceil(len(names) / rows)
    span = (_INNER_WIDTH + 8) / columns
    height = 59 if foot_note(view, 0) else 44
    for seat, name in enumerate(names):
        x, y = _MARGIN + seat % columns * span, top + seat // columns * (height + 8)
        is_to_move = seat == view.to_move and not view.is_over
        canvas.box(x, y, span - 8, height, _PANEL, _GOLD if is_to_move else "none")
        name = truncate(name, int(span / 9.5))
        canvas.label(x + 10, y + 19, name, fill=_GOLD if is_to_move else _TEXT, bold=True)
        note = counted(view.hand_sizes[seat], "card") + (", dealer" if seat == view.dealer else "")
        canvas.label(x + 10, y + 35, note, size=12, fill=_DIM_TEXT)
        if foot := foot_note(view, seat):
            canvas.label(x + 10, y + 50, foot, size=12, fill=_DIM_TEXT)
    return top + rows * (height + 8)


def _draw_stock_and_pile(canvas: _Canvas, view: PlayerView, top: float) -> float:
    left, y = _MARGIN + 100, top + 14
    canvas.label(_MARGIN, top + 6, f"Stock: {view.stock_size}", fill=_DIM_TEXT)
    canvas.box(_MARGIN, y, _CARD_WIDTH, _CARD_HEIGHT, "#fffdf7" if view.stock_size else _PANEL)
    if view.stock_size:
        canvas.box(_MARGIN + 3, y + 3, _CARD_WIDTH - 6, _CARD_HEIGHT - 6, "#27458f")
        canvas.box(_MARGIN + 9, y + 9, _CARD_WIDTH - 18, _CARD_HEIGHT - 18, "none", "#9db1e6")
    shown = view.pile[-_cards_that_fit(_WIDTH - _MARGIN - left, _STEP) :]
    more = f" (the top {len(shown)} shown)" if len(shown) < len(view.pile) else ""
    canvas.label(left, top + 6, f"Pile: {len(view.pile)}{more}", fill=_DIM_TEXT)
    canvas.box(left, y, _CARD_WIDTH, _CARD_HEIGHT, _PANEL)
    canvas.fan(left, y, shown, _STEP)
    notes = wrap(pile_note(view), int(_INNER_WIDTH / _NOTE_LETTER))
    canvas.notes(_MARGIN, y + _CARD_HEIGHT + _NOTE_LINE, notes, _GOLD)
    return y + _CARD_HEIGHT + _NOTE_LINE * len(notes)


def _draw_sides(canvas: _Canvas, view: PlayerView, names: list[str], top: float) -> float:
    columns = 1 if len(names) <= 3 else 2
    span = (_INNER_WIDTH + 8) / columns
    for first in range(0, len(names), columns):
        row = range(first, min(first + columns, len(names)))
        layouts = [_lay_out(_groups(view, side), span - 28) for side in row]
        height = 30 + max((y + 58 for layout in layouts for _, y, _, _ in layout), default=0)
        notes = [_notes(view, side, span - 28) for side in row]
        height += _NOTE_LINE * max(map(len, notes))
        for side, layout, lines in zip(row, layouts, notes, strict=True):
            left = _MARGIN + (side - first) * span
            canvas.box(left, top, span - 8, height, _PANEL)
            canvas.label(left + 10, top + 20, truncate(names[side], int(span / 13)), bold=True)
            score = counted(view.scores[side], "point", commas=False)
            canvas.label(left + span - 18, top + 20, score, fill=_GOLD, anchor="end")
            canvas.notes(left + 10, top + height + 8 - _NOTE_LINE * len(lines), lines, _DIM_TEXT)
            for x, y, cards, tag in layout:
                canvas.fan(left + 10 + x, top + 28 + y, cards, _STEP, _SET_SCALE)
                if tag:
                    width = 70 if " " in tag else 37
                    canvas.box(left + 10 + x, top + 66 + y, width, 14, _BACKGROUND)
                    middle = left + 10 + x + width / 2
                    canvas.label(middle, top + 76 + y, tag, size=10, anchor="middle")
        top += height + 8
    return top


def _notes(view: PlayerView, side: int, width: float) -> list[str]:
    """The lines that say what a side lacks to open, and to go out."""
    notes = opening_note(view, side), going_out_note(view, side)
    return [line for note in notes for line in wrap(note, int(width / _NOTE_LETTER))]


def _groups(view: PlayerView, side: int) -> list[tuple[_Cards, str]]:
    """A side's sets and then its cards laid aside, each with the tag that it wears, if any."""
    sets = [(laid.cards, " ".join(set_tags(view, laid))) for laid in view.sets[side]]
    return [*sets, (view.aside[side], "aside")]


def _lay_out(
    groups: list[tuple[_Cards, str]], width: float
) -> list[tuple[float, float, _Cards, str]]:
    """The x, y, cards and tag of each group, flowing in lines. One longer than a line is split."""
    per_line = _cards_that_fit(width / _SET_SCALE, _STEP)
    pieces = [
        (cards[at : at + per_line], tag)
        for cards, tag in groups
        for at in range(0, len(cards), per_line)
    ]
    placed, x, y = [], 0.0, 0.0
    for cards, tag in pieces:
        span = (_CARD_WIDTH + _STEP * (len(cards) - 1)) * _SET_SCALE
        if x and x + span > width:
            x, y = 0, y + 58
        placed.append((x, y, cards, tag))
        x += span + 10
    return placed


def _draw_hand(canvas: _Canvas, view: PlayerView, name: str, top: float) -> float:
    hand, scale, step = view.hand, 1.2, 28
    canvas.label(_MARGIN, top + 12, f"{truncate(name, 64)} holds", fill=_DIM_TEXT)
    rows = ceil(len(hand) / _cards_that_fit(_INNER_WIDTH / scale, step))
    for row in range(rows):
        cards = hand[row * len(hand) // rows : (row + 1) * len(hand) // rows]
        canvas.fan(_MARGIN, top + 20 + row * 92, cards, step, scale)
    return top + 20 + rows * 92


def _cards_that_fit(width: float, step: float) -> int:
    """How many overlapping cards fit side by side."""
    return int((width - _CARD_WIDTH) // step) + 1
