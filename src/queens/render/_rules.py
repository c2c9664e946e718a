"""A variant's rules in plain English.

Each section of the printed rules is one function, which yields its bullet points. To find the
sentence for an option, search for the option's name. To describe a new option, add an `if` with a
`yield` to the section in which a player would look for it.
"""

import textwrap
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from queens import tables
from queens._engine.dealing import cards_needed
from queens._engine.playable import check_playable
from queens._engine.rulebook import WILD_SET, may_have_opening_minimum, rulebook_for
from queens._engine.tableau import Shape, room_in
from queens._model.cards import Rank, card_name, plural
from queens._model.errors import InvalidVariantError
from queens._model.text import counted, join_words
from queens._variant.options import JokerRule, PileOnWildRule, TakePileRule, TakeTopRule
from queens._variant.variant import Variant, differences, nearest_preset
from queens.render._house_rules import (
    house_rules_section,
    sample_terms,
    section_points,
    variants_by_round,
)

# Ranks are listed from two up to ace, and then the joker.
_RANK_ORDER = [Rank.TWO, *list(Rank)[:-2], Rank.JOKER]


def rules(variant: Variant) -> str:
    """The complete rules of one variant, for a new player. The text is also valid Markdown.

    Raises:
        RuleError: A rule makes some round impossible to play.

    >>> print(rules(Variant.mille()))
    # Queens: mille
    <BLANKLINE>
    ## The table
    <BLANKLINE>
    - 2 players, each playing alone...
    """
    check_playable(rulebook_for(variant))
    blocks = [f"# {_title(variant)}"]
    rounds = variants_by_round(variant)
    for heading, section in _SECTIONS.items():
        points = section_points(section, rounds)
        lines = [textwrap.fill(f"- {point}", 79, subsequent_indent="  ") for point in points]
        blocks += [f"## {heading}", "\n".join(lines)]
    if variant.rules:
        blocks += ["## House rules", *house_rules_section(variant)]
    return "\n\n".join(blocks)


def _title(variant: Variant) -> str:
    """The name of the preset or the table that is nearest to the variant."""
    preset, changes = nearest_preset(variant)
    candidates = {f"Queens: {preset}": changes}
    for name, table in [("Canasta", tables.canasta), ("Hand and Foot", tables.hand_and_foot)]:
        with suppress(InvalidVariantError):  # The table is not for this number of players.
            candidates[name] = differences(table(variant.players), variant)
    name = min(candidates, key=lambda name: len(candidates[name]))
    is_exact = candidates[name].keys() <= {"players", "teams"}  # The first section says who plays.
    return name if is_exact else f"{name}, with changes"


def _table(variant: Variant) -> Iterator[str]:
    players, teams, decks = variant.players, variant.teams, variant.decks
    if teams:
        yield (
            f"{players} players form {teams} teams of {players // teams}, seated so that "
            "the teams take turns. Each team is a side: it shares its sets and its score."
        )
    else:
        yield f"{players} players, each playing alone. Each is a side, with sets and a score."
    joker_count = decks * variant.jokers_per_deck
    jokers = counted(joker_count, "joker") if joker_count else "no jokers"
    yield f"Use {counted(decks, 'deck')} of 52 with {jokers}: {len(variant.deck())} cards in all."
    if wild := _wild_ranks(variant):
        names = join_words([plural(rank) for rank in wild]).capitalize()
        yield f"{names} are wild: they stand in for any rank. All other cards are natural."
        if variant.jokers_per_deck and Rank.JOKER not in wild:
            yield "Jokers are not wild. They are a rank like any other, and make sets of their own."
    else:
        yield "No card is wild, so every card is natural."
    if variant.aside_cards:
        aside = join_words(f"every {card_name(card)}" for card in sorted(variant.aside_cards))
        yield (
            f"These cards are laid aside, and are never wild or in a set: {aside}. "
            "Whenever one comes into your hand, put it face up beside your side's sets. Draw "
            "another card in its place, unless it came with the pile."
        )
    yield "The aim is to lay sets of one rank on the table. There are no runs."


def _values(variant: Variant) -> Iterator[str]:
    worth: defaultdict[int, list[str]] = defaultdict(list)
    for card, value in variant.values.cards.items():
        worth[value].append(f"the {card_name(card)}")
    has_special_card = {card.rank for card in variant.values.cards}
    for rank in _ranks_in_play(variant):
        name = f"other {plural(rank)}" if rank in has_special_card else plural(rank)
        worth[variant.values.ranks[rank]].append(name)
    for value in sorted(worth, reverse=True):
        yield f"{counted(value, 'point')}: {join_words(worth[value])}."
    if _wild_ranks(variant):
        yield "A wild counts its own value wherever it lies."


def _deal(variant: Variant) -> Iterator[str]:
    next_dealer = "the deal passes left"
    if rulebook_for(variant).next_dealer_rules:
        next_dealer = "a house rule, below, says who deals"
    yield (
        "Cut for the first deal: the highest card deals, with aces high. Cut again after a tie"
        f"{' or a joker' if variant.jokers_per_deck else ''}. After each round {next_dealer}."
    )
    if variant.cut_bonus:  # `cards_needed` allows for `cut_includes_upcard`.
        yield (
            f"The dealer tries to lift {cards_needed(variant)} cards from the shuffled deck. "
            "If the cut is exact, and only then, the dealer's side earns "
            f"{counted(variant.cut_bonus, 'point')}. "
            f"(A computer's cut misses by up to {counted(variant.cut_spread, 'card')}.)"
        )
    yield f"Deal {variant.hand_size} cards each, one at a time, from the dealer's left."
    if variant.foot_size:
        yield (
            f"Then deal each player {counted(variant.foot_size, 'more card')}, face down. This is "
            "the foot, and nobody may look at it, not even its owner."
        )
    if variant.aside_cards:
        yield (
            "From the dealer's left, each player who holds cards to lay aside does so, and "
            "replaces them."
        )
    yield "Turn up the next card to start the pile. The rest, face down, is the stock."
    kinds = {"wild": _wild_ranks(variant), "one to lay aside": variant.aside_cards}
    unfit = " or ".join(kind for kind, cards in kinds.items() if cards)
    if unfit and variant.cover_wild_upcard:
        yield f"While the card turned up is {unfit}, turn up another on top of it."
    elif unfit and variant.bury_wild_upcard:
        yield f"If the card turned up is {unfit}, bury it in the stock and turn up another."
    yield "The player at the dealer's left starts, and play goes clockwise."


def _draw(variant: Variant) -> Iterator[str]:
    if variant.draw_count == 1:
        yield "Draw the top card of the stock."
    else:
        yield f"Draw the top {variant.draw_count} cards of the stock, or as many as it has."
    yield from _take_top(variant)
    yield from _take_pile(variant)
    rulebook = rulebook_for(variant)
    if variant.aside_cards and (rulebook.has_take_top or rulebook.has_take_pile):
        yield "Nothing is taken from the pile while a card to lay aside is on top of it."
    if variant.first_turn_from_stock:
        yield "On your first turn of each round you must draw from the stock."
    if variant.jokers is JokerRule.BANKED and variant.jokers_per_deck:
        point = (
            "As soon as you have drawn, every joker in your hand goes to your side's set of "
            "jokers, which may be only one or two cards. You draw nothing in their place."
        )
        if variant.discard_to_go_out:
            no_foot = " and have no foot" if variant.foot_size else ""
            point += f" If you hold nothing else{no_foot}, keep one."
        if variant.foot_size:
            point += " Jokers in your foot wait for your next draw."
        yield point


def _take_top(variant: Variant) -> Iterator[str]:
    top = "Or take just the top card of the pile"
    may_start_with_a_wild = _wild_ranks(variant) and not variant.first_turn_from_stock
    if variant.take_top is TakeTopRule.ALWAYS:
        yield f"{top}. You need not use it."
    elif variant.take_top is TakeTopRule.LONE_CARD:
        yield f"{top}, if it is the pile's only card. You need not use it."
    elif variant.take_top is TakeTopRule.WILD_UPCARD and may_start_with_a_wild:
        yield f"{top}, but only on the very first turn of the round, and only if it is wild."


def _take_pile(variant: Variant) -> Iterator[str]:
    if variant.take_pile is TakePileRule.NEVER:
        return
    has_wilds = bool(_wild_ranks(variant))
    # Whether a wild can be laid with two naturals, in a new set or on an old one.
    needs_three_naturals = variant.min_naturals == 3 and variant.pile_needs_new_set
    can_mix = _can_lay_off_wilds(variant) and not needs_three_naturals
    allows_a_wild = can_mix and variant.take_pile is TakePileRule.PAIR_OR_WILD
    or_wild = ", or one and a wild" if allows_a_wild else ""
    or_on_set = "" if variant.pile_needs_new_set else " or on your side's set"
    pile = "the pile" if variant.pile_limit else "the whole pile"
    yield (
        f"Or take {pile}, if you hold two natural cards of the top card's rank{or_wild}. "
        f"Lay those two and the top card at once, as a new set{or_on_set}, under the rules for "
        f"laying. The rest of {'what you take' if variant.pile_limit else 'the pile'} goes into "
        "your hand."
    )
    if variant.pile_needs_new_set:
        yield "You cannot do this if your side already has the set that the three would go to."
    elif variant.pile_by_lay_off:
        yield (
            "If the top card is natural and your side has a set of three or more of its rank, "
            "you need no cards from your hand: lay it there, and take the rest."
        )
    if variant.pile_limit:
        yield (
            f"You take at most {counted(variant.pile_limit, 'card')} from the pile, counting down "
            "from the top one. The others stay."
        )
    by_naturals = variant.pile_on_wild is PileOnWildRule.NATURAL_PAIR
    if by_naturals and can_mix:
        yield "With a wild on top you need two natural cards of any one rank. It joins them."
    elif has_wilds and variant.wild_sets and not by_naturals:
        yield "With a wild on top you need two wilds, and the three go to your wild set."
    elif has_wilds:
        yield "With a wild on top, you cannot take the pile in this way."
    if variant.take_pile_needs_opening:
        yield f"To take {pile}, your side must already have a set of three or more."


def _lay(variant: Variant) -> Iterator[str]:
    # The engine is asked what a set may hold. Its answers allow for `min_naturals`, `max_wilds`,
    # `wild_sets`, `natural_opening` and any house rule on sets.
    has_wilds = bool(_wild_ranks(variant))
    can_lay_off_wilds = _can_lay_off_wilds(variant)
    meld_wilds = _max_wilds_in_meld(variant, has_a_set=True) if has_wilds else 0
    first_set_is_stricter = meld_wilds > _max_wilds_in_meld(variant, has_a_set=False)
    mix = ["all natural", "of which one may be a wild", "of which one or two may be wilds"]
    yield f"Start a set with three cards of one rank{f', {mix[meld_wilds]}' if has_wilds else ''}."
    wild_set = "a wild set" if variant.close_sets_at else "your side's one wild set"
    if has_wilds and room_in(rulebook_for(variant), Shape(WILD_SET), has_a_set=True).meld_wilds:
        yield f"Any three wilds may start {wild_set}. More wilds may join it."
    if first_set_is_stricter:
        yield "Your side's first set of three in a round may not mix natural cards and wilds."
    yield from _opening(variant)
    if size := variant.close_sets_at:
        yield "Add any card to your side's set of its rank. A rank has one open set at most."
        yield (
            f"A set of {size} cards is closed, and no move may make a set longer. For drawing and "
            "laying your side then has no such set, and may start another. It still scores."
        )
    else:
        yield "Add any card to your side's set of its rank. A side has only one set of each rank."
    if can_lay_off_wilds:
        most = variant.max_wilds
        limit = f", up to {counted(most, 'wild')} in a set" if most else ""
        yield f"Add a wild to any of your side's {'open sets' if size else 'sets'}{limit}."
    if variant.jokers_per_deck and variant.jokers is JokerRule.SINGLY:
        yield "Once your side has a set of three or more, you may lay jokers one at a time."
    if variant.jokers_per_deck and variant.jokers is not JokerRule.SETS and can_lay_off_wilds:
        fewest = "two" if meld_wilds else "three"
        yield f"A wild may go on your side's jokers only once there are {fewest} or more of them."
        if first_set_is_stricter and variant.jokers is JokerRule.BANKED:
            yield "Until your side has a set of three or more, two jokers take no wild either."
    yield "Never lay on another side's sets. Nothing leaves the table."


def _opening(variant: Variant) -> Iterator[str]:
    if not may_have_opening_minimum(variant):
        return
    rulebook = rulebook_for(variant)
    needs = []
    if variant.opening_sets > 1:
        needs.append(f"at least {counted(variant.opening_sets, 'set')} of three or more")
    if rulebook.points_to_open_rules:
        needs.append("as many points as a house rule, below, asks for")
    elif variant.opening_points:
        needs.append(f"cards worth at least {counted(variant.opening_points, 'point')}")
    pile_helps = ""
    if rulebook.has_take_pile and not variant.take_pile_needs_opening:
        is_top_only = all(terms.pile_waits for terms in sample_terms(variant))
        pile_helps = f" If you take the pile, {'only its top card' if is_top_only else 'it'} helps."
    yield (
        "Your side must open in the turn in which it first lays cards. If you cannot open, lay "
        f"nothing.{pile_helps}{' Your foot is no help.' if variant.foot_size else ''}"
    )
    is_waived = all(terms.waives_opening for terms in sample_terms(variant))
    unless = ", unless a house rule, below, excuses the points" if is_waived else ""
    yield f"To open, lay {join_words(needs)}{unless}."


def _discard(variant: Variant) -> Iterator[str]:
    yield "Put one card face up on the pile. That ends your turn."
    if variant.forced_sets:
        is_limited = (
            variant.discard_to_go_out
            or may_have_opening_minimum(variant)
            or rulebook_for(variant).has_refusals
            or any(terms.limits for terms in sample_terms(variant))
        )
        yield (
            "You may not discard while you hold three or more natural cards of one rank"
            f"{', if one of them could be laid' if is_limited else ''}. "
            "Lay enough of them to be left with two at most."
        )
    if not variant.discard_taken and variant.take_top is not TakeTopRule.NEVER:
        yield (
            "If you took just the top card of the pile, you may not discard it or its twin in "
            "the same turn, unless you hold nothing else."
        )


def _ending(variant: Variant) -> Iterator[str]:
    if variant.foot_size:
        yield (
            "When your hand is first empty, pick up your foot at once. If you emptied it by "
            "discarding, your turn is over. Otherwise play on."
        )
    you = "After that, you" if variant.foot_size else "You"
    if variant.discard_to_go_out:
        yield f"{you} go out, ending the round, by discarding your last card. You may never lay it."
    else:
        when_out = "as soon as your hand is empty, even with no discard"
        yield f"{you} go out, ending the round, {when_out}."
    if variant.reshuffles:
        yield (
            "If the stock is empty when you draw from it, shuffle the pile, except its top card, "
            f"into a new stock. This can happen {_times(variant.reshuffles)} in a round."
        )
    empty = "is empty and cannot be refilled" if variant.reshuffles else "is empty"
    when = f"after a discard the stock {empty}"
    if variant.pile_outlasts_stock:
        yield f"When the stock {empty}, play goes on for as long as each takes from the pile."
        when = "somebody then cannot take from the pile or chooses not to"
    yield (
        f"The round is blocked, with nobody out, if {when}, or after "
        f"{counted(variant.turn_limit, 'turn')}."
    )
    if variant.aside_cards:
        yield f"It is also blocked at once if a card must be replaced when the stock {empty}."


def _scoring(variant: Variant) -> Iterator[str]:
    yield "Each side scores its cards on the table, minus the cards left in its hands."
    if variant.foot_size:
        yield "A foot that was never picked up counts as part of its owner's hand."
    if variant.aside_cards:
        yield "Each side adds the plain value of its cards laid aside, whoever went out."
    if not variant.losers_score_sets:
        yield "When somebody goes out, the other sides score nothing for their cards on the table."
    if variant.teams:
        charged = "still count" if variant.charge_partners else "do not count"
        yield f"When you go out, the cards in your partners' hands {charged} against your side."
    if variant.full_set_multiplier > 1:
        yield (
            "A set of three or more that holds every card of one rank in the game, and nothing "
            f"else, counts {_times(variant.full_set_multiplier)}."
        )
    if variant.natural_out_multiplier > 1:
        has_wild_sets = variant.wild_sets and _wild_ranks(variant)
        yield (
            "If your side goes out with no wild in the set of any rank, all its cards on the table "
            f"count {_times(variant.natural_out_multiplier)}"
            f"{', on top of that' if variant.full_set_multiplier > 1 else ''}."
            f"{' A wild set does not spoil this.' if has_wild_sets else ''}"
        )
    if variant.going_out_bonus:
        yield f"The side that goes out earns {counted(variant.going_out_bonus, 'point')} more."
    yield "Scores add up from round to round, and may be negative."


def _winning(variant: Variant) -> Iterator[str]:
    if variant.target:
        yield (
            f"When a round has been scored, the side with the highest score wins if it has "
            f"{counted(variant.target, 'point')} or more. If sides tie for the lead, play on."
        )
    if variant.max_rounds:
        yield (
            f"The match ends after {counted(variant.max_rounds, 'round')}"
            f"{' at the latest' if variant.target else ''}, "
            "and every side with the highest score wins."
        )
    if rulebook_for(variant).winners_rules:
        yield "A house rule, below, has the last word on who wins and when."
    elif not variant.target and not variant.max_rounds:
        yield "The match has no set end. Play for as long as you like."


_SECTIONS = {
    "The table": _table,
    "What the cards are worth": _values,
    "The deal": _deal,
    "Your turn: first, draw": _draw,
    "Then lay cards, as often as you like": _lay,
    "Last, discard": _discard,
    "The end of a round": _ending,
    "Scoring": _scoring,
    "Winning": _winning,
}


def _ranks_in_play(variant: Variant) -> list[Rank]:
    return _RANK_ORDER if variant.jokers_per_deck else _RANK_ORDER[:-1]


def _wild_ranks(variant: Variant) -> list[Rank]:
    return [rank for rank in _ranks_in_play(variant) if rank in variant.wild_ranks]


def _can_lay_off_wilds(variant: Variant) -> bool:
    """Whether a wild can ever be laid off on the set of a natural rank."""
    rulebook, sizes = rulebook_for(variant), range(3, 4 * variant.decks + 1)
    shapes = (empty.plus(size, 0) for empty in _empty_sets(variant) for size in sizes)
    rooms = (room_in(rulebook, shape, has_a_set=True) for shape in shapes)
    return bool(_wild_ranks(variant)) and any(room.takes_a_wild for room in rooms)


def _max_wilds_in_meld(variant: Variant, has_a_set: bool) -> int:
    rooms = [room_in(rulebook_for(variant), shape, has_a_set) for shape in _empty_sets(variant)]
    return max(wilds for room in rooms for wilds in (0, *room.meld_wilds))


def _empty_sets(variant: Variant) -> list[Shape]:
    """The shape of each natural rank's set before it is started."""
    rulebook = rulebook_for(variant)
    return [Shape(slot) for slot in range(WILD_SET) if rulebook.cards_of[slot]]


def _times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number} times")
