"""A second, deliberately naive implementation of the rules, used as a test oracle.

It shares no code with the engine. Cards and moves are text, rules and positions are plain dicts,
and legal moves are found by trying the cards of the hand one, two and three at a time.
Whether an opening can be completed is found by playing sequences of lays.

A position keeps a side's open and closed sets apart. An argument called `sets` holds both, as
`all_sets` returns them: looking up a name finds only an open set, and the values are every set.
"""

from itertools import combinations

RANKS = ["3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A", "2"]
SUITED = [rank + suit for rank in RANKS for suit in "CDHS"]
ORDER = {card: place for place, card in enumerate([*SUITED, "JK"])}
RANK = {card: "JK" if card == "JK" else card[:-1] for card in ORDER}
MOST_STEPS = 20_000


class TooHard(Exception):  # noqa: N818
    """The search for an opening tried more than MOST_STEPS lays, so there is no answer."""


def in_order(cards):
    return sorted(cards, key=ORDER.__getitem__)


def verb(move):
    return move.partition(" ")[0]


def full_deck(rules):
    return in_order((SUITED + ["JK"] * rules["jokers_per_deck"]) * rules["decks"])


def side_of(rules, seat):
    return seat if rules["teams"] is None else seat % rules["teams"]


def is_wild(rules, card):
    return RANK[card] in rules["wild_ranks"] and card not in rules["aside_cards"]


def naturals(rules, cards):
    return [card for card in cards if not is_wild(rules, card)]


def count_wilds(rules, cards):
    return len(cards) - len(naturals(rules, cards))


def within_max_wilds(rules, cards):
    return rules["max_wilds"] is None or count_wilds(rules, cards) <= rules["max_wilds"]


def all_sets(position, side):
    """The side's open sets by name, and its closed sets under "closed 0", "closed 1" and so on."""
    closed = enumerate(position["closed"][side])
    return position["sets"][side] | {f"closed {place}": cards for place, (_, cards) in closed}


def holding(rules, position):
    """The mover's hand, and its side's sets with the closed ones among them."""
    seat = position["to_move"]
    return position["hands"][seat], all_sets(position, side_of(rules, seat))


def open_sets(sets):
    return {name: cards for name, cards in sets.items() if not name.startswith("closed")}


def has_room(rules, sets, three):
    """Can these cards go down together without taking their set past `close_sets_at`?"""
    size = len(sets.get(set_name(rules, three), [])) + len(three)
    return rules["close_sets_at"] is None or size <= rules["close_sets_at"]


def must_keep_card(rules, position, seat):
    """Does `discard_to_go_out` bind this seat?"""
    return rules["discard_to_go_out"] and not position["feet"][seat]


def has_opened(sets):
    return any(len(cards) >= 3 for cards in sets.values())


def table_value(rules, sets):
    return sum(value(rules, cards) for cards in sets.values())


def is_short_of_opening(rules, sets):
    count = sum(len(cards) >= 3 for cards in sets.values())
    return has_opened(sets) and (
        table_value(rules, sets) < rules["opening_points"] or count < rules["opening_sets"]
    )


def set_name(rules, cards):
    """The set these cards belong in: a rank, "wild", or None if they mix natural ranks."""
    ranks = {RANK[card] for card in naturals(rules, cards)}
    if len(ranks) > 1:
        return None
    return ranks.pop() if ranks else "wild"


def cards_needed(rules):
    """The size of an exact cut."""
    dealt = rules["players"] * (rules["hand_size"] + rules["foot_size"])
    return dealt + (1 if rules["cut_includes_upcard"] else 0)


def is_bad_upcard(rules, card):
    """Is this a card to bury or to cover?"""
    return is_wild(rules, card) or card in rules["aside_cards"]


def deal(rules, deck, dealer, cut, round_number, scores):
    """The first position of a round, and the buried upcards that its stock leaves out."""
    players = rules["players"]
    assert in_order(deck) == full_deck(rules)
    if rules["cut_bonus"] == 0:
        assert cut is None
    else:
        assert 1 <= cut <= len(deck)
        assert abs(cut - cards_needed(rules)) <= rules["cut_spread"]
    stock = list(deck)
    hands = [[] for _ in range(players)]
    for dealt in range(players * rules["hand_size"]):
        hands[(dealer + 1 + dealt) % players].append(stock.pop(0))
    feet = [[] for _ in range(players)]
    for dealt in range(players * rules["foot_size"]):
        feet[(dealer + 1 + dealt) % players].append(stock.pop(0))
    sides = range(rules["teams"] or players)
    position = {
        "phase": "draw",
        "to_move": (dealer + 1) % players,
        "dealer": dealer,
        "round_number": round_number,
        "turn": 0,
        "cut": cut,
        "hands": [in_order(hand) for hand in hands],
        "feet": [in_order(foot) for foot in feet],
        "sets": [{} for _ in sides],
        "closed": [[] for _ in sides],
        "aside": [[] for _ in sides],
        "stock": stock,
        "pile": [],
        "taken": None,
        "known": [[] for _ in range(players)],
        "reshuffled": 0,
        "scores": list(scores),
        "winners": [],
        "result": None,
    }
    for place in range(players):
        replaced = replace_aside_cards(rules, position, (dealer + 1 + place) % players, None)
        assert replaced
    pile, buried = position["pile"], []
    buries = rules["bury_wild_upcard"] and not rules["cover_wild_upcard"]
    if buries and not all(is_bad_upcard(rules, card) for card in stock):
        while is_bad_upcard(rules, stock[0]):
            buried.append(stock.pop(0))
    pile.append(stock.pop(0))
    while rules["cover_wild_upcard"] and is_bad_upcard(rules, pile[-1]) and len(stock) > 1:
        pile.append(stock.pop(0))
    return position, buried


def can_meld(rules, sets, three):
    name = set_name(rules, three)
    if name is None or len(sets.get(name, [])) >= 3:
        return False
    if name == "wild":
        return rules["wild_sets"]
    if rules["natural_opening"] and not has_opened(sets) and count_wilds(rules, three) > 0:
        return False
    return len(naturals(rules, three)) >= rules["min_naturals"] and within_max_wilds(rules, three)


def can_take_pile(rules, sets, top, pair):
    three = [*pair, top]
    name = set_name(rules, three)
    if is_wild(rules, top):
        wilds_allowed = [0] if rules["pile_on_wild"] == "natural_pair" else [2]
    else:
        wilds_allowed = [0, 1] if rules["take_pile"] == "pair_or_wild" else [0]
    if name is None or count_wilds(rules, pair) not in wilds_allowed:
        return False
    if not has_room(rules, sets, three):
        return False
    if len(sets.get(name, [])) >= 3:
        if rules["pile_needs_new_set"]:
            return False
        return name == "wild" or within_max_wilds(rules, sets[name] + three)
    return can_meld(rules, sets, three)


def can_take_pile_by_lay_off(rules, sets, top):
    if not rules["pile_by_lay_off"] or rules["pile_needs_new_set"]:
        return False
    return not is_wild(rules, top) and len(sets.get(RANK[top], [])) >= 3


def draw_moves(rules, position, hand, sets):
    moves = {"draw"}
    if not position["pile"]:
        return moves
    if rules["first_turn_from_stock"] and position["turn"] < rules["players"]:
        return moves
    top = position["pile"][-1]
    if top in rules["aside_cards"]:
        return moves
    may_take_top = {
        "never": False,
        "always": True,
        "lone_card": len(position["pile"]) == 1,
        "wild_upcard": position["turn"] == 0 and is_wild(rules, top),
    }
    if may_take_top[rules["take_top"]]:
        moves.add("take")
    if rules["take_pile"] == "never" or (rules["take_pile_needs_opening"] and not has_opened(sets)):
        return moves
    useful = [card for card in hand if RANK[card] == RANK[top] or is_wild(rules, card)]
    pairs = set(combinations(hand if is_wild(rules, top) else useful, 2))
    takes = {"pile " + " ".join(pair) for pair in pairs if can_take_pile(rules, sets, top, pair)}
    if can_take_pile_by_lay_off(rules, sets, top):
        takes.add("pile")
    return moves | moves_that_let_turn_end(rules, position, hand, sets, takes)


def meld_moves(rules, hand, sets):
    """Try every three cards that are all wild or of one natural rank, wilds included."""
    wilds = [card for card in hand if is_wild(rules, card)]
    by_rank = {"wild": []}
    for card in naturals(rules, hand):
        by_rank.setdefault(RANK[card], []).append(card)
    triples = set()
    for cards in by_rank.values():
        triples.update(combinations(in_order(cards + wilds), 3))
    triples = [three for three in triples if can_meld(rules, sets, three)]
    return {"meld " + " ".join(three) for three in triples if has_room(rules, sets, three)}


def layoff_moves(rules, hand, sets):
    moves = set()
    for card in set(hand):
        if is_wild(rules, card):
            for name, cards in open_sets(sets).items():
                if name == "wild":
                    moves.add(f"layoff {card}")
                elif len(cards) >= 3:
                    if within_max_wilds(rules, [*cards, card]):
                        moves.add(f"layoff {card} on {name}")
                elif len(cards) == 2 and can_meld(rules, sets, [*cards, card]):
                    moves.add(f"layoff {card} on {name}")
        elif RANK[card] in sets or (
            card == "JK" and rules["jokers"] == "singly" and has_opened(sets)
        ):
            moves.add(f"layoff {card}")
    return moves


def cards_laid(move):
    """The cards that a meld or a layoff takes from the hand."""
    return move.split(" on ")[0].split()[1:]


def by_kind(rules, hand):
    """The naturals of each rank, and all the wilds under "wild", the most valuable first."""
    kinds = {}
    for card in sorted(hand, key=rules["values"].__getitem__, reverse=True):
        kinds.setdefault("wild" if is_wild(rules, card) else RANK[card], []).append(card)
    return kinds


def best_melds(rules, kinds, sets):
    """Melds of three, two, one and no naturals, each of the most valuable cards of its kinds."""
    wilds = kinds.get("wild", [])
    ranks = [cards for name, cards in kinds.items() if name != "wild"]
    triples = [cards[:count] + wilds[: 3 - count] for count in (3, 2, 1) for cards in ranks]
    triples.append(wilds[:3])
    triples = [three for three in triples if len(three) == 3 and can_meld(rules, sets, three)]
    return [three for three in triples if has_room(rules, sets, three)]


def is_hopeless(rules, kinds, sets, keeps_card):
    """Would an opened side be short even if every set that it has or could start took all cards?"""
    # A set that is not down and cannot be melded now never will be, as the hand only shrinks.
    names = set(sets) | {set_name(rules, three) for three in best_melds(rules, kinds, sets)}
    if rules["jokers"] == "singly" and "JK" in kinds:
        names.add("JK")
    usable = [cards for name, cards in kinds.items() if name in names or name == "wild"]
    points = table_value(rules, sets) + sum(value(rules, cards) for cards in usable)
    if keeps_card and len(usable) == len(kinds):
        points -= min(rules["values"][cards[-1]] for cards in usable)
    most_sets = len(names)
    if rules["close_sets_at"] is not None:
        # A name may be used again, but every new set takes three cards.
        most_sets = len(sets) + sum(map(len, usable)) // 3
    return points < rules["opening_points"] or most_sets < rules["opening_sets"]


def lays_worth_trying(rules, kinds, sets, keeps_card):
    """Enough of the lays to complete an opening, if any lays can.

    What may be laid depends only on the kinds of the cards, so each lay may as well use the most
    valuable cards of their kinds.
    """
    for name, cards in kinds.items():
        # A natural whose set is down has no other use and takes no other card's place, so it
        # cannot be wrong to lay it now, unless it is wanted as the discard. Where sets close, it
        # does take a place, and it could start the next set.
        can_spare = (len(cards) > 1 or not keeps_card) and rules["close_sets_at"] is None
        if name != "wild" and len(sets.get(name, [])) >= 3 and can_spare:
            return [f"layoff {cards[0]}"]
    melds = ["meld " + " ".join(three) for three in best_melds(rules, kinds, sets)]
    return melds + sorted(layoff_moves(rules, [cards[0] for cards in kinds.values()], sets))


def summary(rules, kinds, sets):
    """All that matters to an opening. Cards of the same kind and value are interchangeable."""
    held = frozenset((name, *map(rules["values"].get, cards)) for name, cards in kinds.items())
    laid = frozenset(
        (name, len(cards), count_wilds(rules, cards)) for name, cards in open_sets(sets).items()
    )
    return held, laid, len(sets), table_value(rules, sets)


class Search:
    """Plays sequences of lays for one seat, and remembers where they led."""

    def __init__(self, rules, seat):
        self.rules, self.seat = rules, seat
        self.answers, self.steps = {}, 0

    def turn_can_end(self, position):
        """Is the seat, having just laid, free to end its turn, now or after further lays?"""
        rules = self.rules
        hand, sets = position["hands"][self.seat], all_sets(position, side_of(rules, self.seat))
        keeps_card = must_keep_card(rules, position, self.seat)
        is_short = is_short_of_opening(rules, sets)
        if not hand:
            return not is_short and not keeps_card
        if not is_short:
            return True
        kinds = by_kind(rules, hand)
        key = summary(rules, kinds, sets)
        if key in self.answers:
            return self.answers[key]
        found = False
        if not is_hopeless(rules, kinds, sets, keeps_card):
            for move in lays_worth_trying(rules, kinds, sets, keeps_card):
                self.steps += 1
                if self.steps > MOST_STEPS:
                    raise TooHard
                if self.turn_can_end(before_foot(rules, position, move)):
                    found = True
                    break
        self.answers[key] = found
        return found


def can_complete_opening(rules, position):
    """Is the side to move not short of its opening, or can further legal lays make it so?"""
    seat = position["to_move"]
    sets = all_sets(position, side_of(rules, seat))
    return not is_short_of_opening(rules, sets) or Search(rules, seat).turn_can_end(position)


def moves_that_let_turn_end(rules, position, hand, sets, moves):
    # Playing every move is slow, and needless when none can go wrong: a move takes at most three
    # cards from the hand, and the table only grows.
    may_need_card = rules["discard_to_go_out"] and len(hand) <= 3
    if has_opened(sets):
        may_be_short = is_short_of_opening(rules, sets)
    else:
        may_be_short = rules["opening_points"] > 0 or rules["opening_sets"] > 1
    if not may_need_card and not may_be_short:
        return moves
    search = Search(rules, position["to_move"])
    return {move for move in moves if search.turn_can_end(before_foot(rules, position, move))}


def lays_in_hand(rules, position):
    """The melds and layoffs that fit, whether or not the turn could end after them."""
    hand, sets = holding(rules, position)
    return meld_moves(rules, hand, sets) | layoff_moves(rules, hand, sets)


def must_lay(rules, hand, lays):
    """Does `forced_sets` bar every discard, when these are the legal lays?"""
    if not rules["forced_sets"]:
        return False
    ranks = [RANK[card] for card in naturals(rules, hand)]
    return any(ranks.count(RANK[card]) >= 3 for move in lays for card in cards_laid(move))


def discard_moves(rules, position, hand, sets, lays):
    if is_short_of_opening(rules, sets) or must_lay(rules, hand, lays):
        return set()
    others = [card for card in hand if card != position["taken"]]
    allowed = hand if rules["discard_taken"] or not others else others
    return {f"discard {card}" for card in allowed}


def legal_moves(rules, position):
    if position["phase"] == "game_over":
        return set()
    if position["phase"] == "round_over":
        return {"deal"}
    hand, sets = holding(rules, position)
    if position["phase"] == "draw":
        return draw_moves(rules, position, hand, sets)
    lays = moves_that_let_turn_end(rules, position, hand, sets, lays_in_hand(rules, position))
    return lays | discard_moves(rules, position, hand, sets, lays)


def stock_is_spent(rules, position):
    """Is the stock empty, with no way to refill it?"""
    can_refill = position["reshuffled"] < rules["reshuffles"] and len(position["pile"]) >= 2
    return not position["stock"] and not can_refill


def refill_if_empty(position, chance):
    """Shuffle the pile, less its top card, into an empty stock. `chance` is `play`'s `stock`."""
    if position["stock"]:
        return
    cards = position["pile"][:-1]
    assert chance is not None
    shuffled = chance(list(cards)) if callable(chance) else chance
    assert in_order(shuffled) == in_order(cards)
    position["stock"].extend(shuffled)
    del position["pile"][:-1]
    position["reshuffled"] += 1


def lay_aside(rules, position, seat, cards):
    """Give the seat's side those of these cards that are laid aside, and return the others."""
    aside = position["aside"][side_of(rules, seat)]
    aside[:] = in_order(aside + [card for card in cards if card in rules["aside_cards"]])
    return [card for card in cards if card not in rules["aside_cards"]]


def replace_aside_cards(rules, position, seat, chance):
    """Lay aside what the hand may not hold, and replace it. False if the stock gives out."""
    hand = position["hands"][seat]
    size = len(hand)
    hand[:] = lay_aside(rules, position, seat, hand)
    while len(hand) < size:
        if stock_is_spent(rules, position):
            return False
        refill_if_empty(position, chance)
        hand[:] = in_order(hand + lay_aside(rules, position, seat, [position["stock"].pop(0)]))
    return True


def move_cards(rules, position, move, chance):
    """A move up to where a foot would be picked up: the position, and whether it is blocked."""
    after = dict(position)
    for key in ("stock", "pile", "scores", "winners"):
        after[key] = list(position[key])
    for key in ("hands", "feet", "known", "aside", "closed"):
        after[key] = [list(items) for items in position[key]]
    after["sets"] = [{name: list(sets[name]) for name in sets} for sets in position["sets"]]
    seat = after["to_move"]
    side = side_of(rules, seat)
    hand, known = after["hands"][seat], after["known"][seat]
    growing, closed = after["sets"][side], after["closed"][side]
    stock, pile = after["stock"], after["pile"]

    def from_hand(cards):
        for card in cards:
            hand.remove(card)
            if card in known:
                known.remove(card)
        return cards

    def to_hand(cards, seen):
        hand[:] = in_order(hand + cards)
        if seen:
            known[:] = in_order(known + cards)

    def to_table(cards, name=None):
        name = name or set_name(rules, cards)
        growing[name] = in_order(growing.get(name, []) + cards)
        if len(growing[name]) == rules["close_sets_at"]:
            closed.append((name, growing.pop(name)))

    kind, *words = move.split()
    if kind == "draw":
        if stock_is_spent(rules, after):
            assert rules["pile_outlasts_stock"]
            return after, True
        refill_if_empty(after, chance)
        for _ in range(rules["draw_count"]):
            if stock:
                to_hand([stock.pop(0)], seen=False)
        if not replace_aside_cards(rules, after, seat, chance):
            return after, True
    elif kind == "take":
        after["taken"] = pile[-1]
        to_hand([pile.pop()], seen=True)
    elif kind == "pile":
        to_table([*from_hand(words), pile.pop()])
        gone = 1
        while pile and (rules["pile_limit"] is None or gone < rules["pile_limit"]):
            to_hand(lay_aside(rules, after, seat, [pile.pop()]), seen=True)
            gone += 1
    elif kind == "layoff" and "on" in words:
        to_table(from_hand(words[:1]), words[2])
    elif kind in ("meld", "layoff"):
        to_table(from_hand(words))
    elif kind == "pass":
        sets = all_sets(after, side)
        if is_short_of_opening(rules, sets):
            to_hand([card for cards in sets.values() for card in cards], seen=True)
            growing.clear()
            closed.clear()
    else:
        assert kind == "discard", move
        pile.extend(from_hand(words))

    if kind in ("discard", "pass"):
        after["turn"] += 1
        after.update(phase="draw", to_move=(seat + 1) % rules["players"], taken=None)
    if kind in ("draw", "take", "pile"):
        after["phase"] = "play"
        while rules["jokers"] == "banked" and "JK" in hand:
            if must_keep_card(rules, after, seat) and hand == ["JK"]:
                break
            to_table(from_hand(["JK"]))
    return after, False


def before_foot(rules, position, move):
    """What the mover can foresee of a move other than "draw": an emptied hand stays empty."""
    return move_cards(rules, position, move, None)[0]


def play(rules, position, move, stock=None):
    """The position after a legal move other than "deal". Legality is the caller's to check.

    `stock` is the order that chance gives a reshuffle, top first: a list, or a function that is
    given the cards to shuffle and returns one.
    """
    seat = position["to_move"]
    after, blocked = move_cards(rules, position, move, stock)
    if not blocked and not after["hands"][seat] and after["feet"][seat]:
        after["hands"][seat], after["feet"][seat] = after["feet"][seat], []
        blocked = not replace_aside_cards(rules, after, seat, stock)

    ends_turn = verb(move) in ("discard", "pass")
    stock_blocks = stock_is_spent(rules, after) and not rules["pile_outlasts_stock"]
    if blocked:
        end_round(rules, after, went_out=None)
    elif not after["hands"][seat]:
        end_round(rules, after, went_out=seat)
    elif ends_turn and (after["turn"] >= rules["turn_limit"] or stock_blocks):
        end_round(rules, after, went_out=None)
    return after


def value(rules, cards):
    return sum(rules["values"][card] for card in cards)


def score_side(rules, position, side, went_out):
    sets = all_sets(position, side)
    is_out = went_out is not None and side_of(rules, went_out) == side
    deck = full_deck(rules)
    laid = 0
    for cards in sets.values():
        whole_rank = [card for card in deck if RANK[card] == RANK[cards[0]]]
        is_full = len(cards) >= 3 and cards == whole_rank
        laid += value(rules, cards) * (rules["full_set_multiplier"] if is_full else 1)
    of_a_rank = [cards for cards in sets.values() if set_name(rules, cards) != "wild"]
    if is_out and not any(count_wilds(rules, cards) for cards in of_a_rank):
        laid *= rules["natural_out_multiplier"]
    if went_out is not None and not is_out and not rules["losers_score_sets"]:
        laid = 0
    held = 0
    for seat, hand in enumerate(position["hands"]):
        if side_of(rules, seat) == side and (not is_out or rules["charge_partners"]):
            held += value(rules, hand)
    cut_exactly = side_of(rules, position["dealer"]) == side and position["cut"] == cards_needed(
        rules
    )
    cut_bonus = rules["cut_bonus"] if cut_exactly else 0
    going_out_bonus = rules["going_out_bonus"] if is_out else 0
    aside = value(rules, position["aside"][side])
    return {
        "sets": laid,
        "held": held,
        "cut_bonus": cut_bonus,
        "going_out_bonus": going_out_bonus,
        "aside": aside,
        "total": laid - held + cut_bonus + going_out_bonus + aside,
    }


def end_round(rules, position, went_out):
    """Score the round in place, and end the match if it is decided."""
    for hand, foot in zip(position["hands"], position["feet"], strict=True):
        hand[:] = in_order(hand + foot)
        foot.clear()
    scores = position["scores"]
    sides = [score_side(rules, position, side, went_out) for side in range(len(scores))]
    for side, line in enumerate(sides):
        scores[side] += line["total"]
    leaders = [side for side, score in enumerate(scores) if score == max(scores)]
    won = rules["target"] is not None and len(leaders) == 1 and max(scores) >= rules["target"]
    last = rules["max_rounds"] is not None and position["round_number"] >= rules["max_rounds"]
    position.update(
        phase="game_over" if won or last else "round_over",
        winners=leaders if won or last else [],
        to_move=(position["dealer"] + 1) % rules["players"],
        taken=None,
        known=[list(hand) for hand in position["hands"]],
        result={"went_out": went_out, "sides": sides},
    )
