import json
from pathlib import Path

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from queens import Card, InvalidVariantError, ParseError, QueensError, Rank, Rule, Variant
from queens._variant.options import OPTIONS
from queens.formats import dumps, format_house_rules, load_variant, parse_house_rules
from queens.rules import StopCards, UnlaidRanks
from queens.testing import variants
from tests.helpers import MILLE, SOLO

FROZEN = Path(__file__).with_name("frozen") / "v1" / "house_rules.toml"
CLEAN = FROZEN.read_text()
HOUSE = Variant.partnership(6).replace(
    decks=3,
    wild_ranks="A 2",
    wild_sets=True,
    target=2000,
    max_wilds=None,
    values={"JD": 50, "QS": 150},
)


def saved(folder, content):
    path = folder / "ours.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_the_frozen_file_of_version_1_opens():
    assert load_variant(FROZEN) == load_variant(str(FROZEN)) == HOUSE


@pytest.mark.parametrize(
    "content",
    [
        *[CLEAN.replace("\n", "\r\n").encode(e) for e in ("utf-8-sig", "utf-16", "utf-16-be")],
        f"# Règles\n{CLEAN}".encode("cp1252"),
        CLEAN.replace("\n", "\r"),
        CLEAN.upper(),
        CLEAN.lower(),
        CLEAN.title(),
        CLEAN.replace("_", "-"),
        CLEAN.replace("_", " "),
        CLEAN.replace('"', ""),
        CLEAN.replace('"partnership"', "“partnership”"),
        *[
            CLEAN.replace('["A", "2"]', ranks)
            for ranks in ('["aces", 2]', '["two", "a"]', '"A, 2"')
        ],
        *[CLEAN.replace("QS", card) for card in ('"q♠"', "Q♠", "queen-of-spades")],
        *[CLEAN.replace("true", word) for word in ('"yes"', "Yes", '"TRUE"')],
        *[
            CLEAN.replace("2000", number)
            for number in ('"2,000"', "2,000", "2 000  # to win", "2_000")
        ],
        dumps(HOUSE),
        json.dumps(
            {
                "Base": "Partnership",
                "players": 6,
                "decks": "3",
                "wild-ranks": "A 2",
                "max_wilds": None,
            }
            | {"wild_sets": "yes", "target": "2,000", "values": {"jd": 50, "qs": 150}}
        ),
    ],
    ids=lambda content: "",
)
def test_a_file_as_people_type_it_gives_the_same_variant(tmp_path, content):
    assert load_variant(saved(tmp_path, content)) == HOUSE


@pytest.mark.parametrize(
    ("lines", "variant"),
    [
        ('wild_sets = "no"', MILLE.replace(wild_sets=False)),
        ('wild_ranks = ["none"]', MILLE.replace(wild_ranks=[])),
        ("target = 500.0\nvalues.JD = 5.00", MILLE.replace(target=500, values={"JD": 5})),
        ("values.JD = 60\nvalues.2's = 25", MILLE.replace(values={"JD": 60, "2": 25})),
        ("wild_ranks = 2, A, king", MILLE.replace(wild_ranks="2 A K")),
        ("wild_ranks = 3", MILLE.replace(wild_ranks="3")),
        ('wild_ranks = "None"', MILLE.replace(wild_ranks=[])),
        ('take_top = "Lone-Card"', MILLE.replace(take_top="lone_card")),
        ('target = "NONE"', MILLE.replace(target=None)),
        ('values.JD = "none"\nvalues.jokers = 5', MILLE.replace(values={"JD": None, "JK": 5})),
        ("players = 10\ndecks = 3", MILLE.replace(players=10, decks=3)),
    ],
)
def test_single_options(lines, variant):
    assert parse_house_rules(f'base = "mille"\n{lines}') == variant
    assert parse_house_rules(dumps(MILLE), *lines.splitlines()) == variant


def test_players_reach_the_preset():
    five = 'base = "partnership"\nplayers = 5'
    assert parse_house_rules(five) == Variant.partnership(5)
    assert parse_house_rules(five, "players = 6") == Variant.partnership(6)


def test_changes_override_the_file_one_entry_at_a_time():
    changed = load_variant(FROZEN, "decks = 5", "DECKS = 4", "values.Q♠ = 1")
    assert changed == HOUSE.replace(decks=4, values={"QS": 1})


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("decks", "dekcs", "no option 'dekcs'. Did you mean 'decks'"),
        ("wild_ranks", "Wilds", "no option 'Wilds'. Did you mean 'wild_ranks'"),
        ("decks = 3", "deal = 13", "no option 'deal'. Did you mean 'hand_size'"),
        ("decks = 3", "no wild discards = true", "Write rules.no_wild_discards = yes"),
        ("partnership", "Queen of Spades", "Queen of Spades is 'solo', or in teams 'bank'"),
        ("partnership", "partners", "Did you mean 'partnership'"),
        ('base = "partnership"', "", "base is missing"),
        ("decks = 3", "decks = 3\nDECKS = 4", "decks is set twice"),
        ("decks = 3", "decks = 3\ndecks = 4", "Line 4, 'decks = 4': It is set twice"),
        ("decks = 3", "decks 3", "Line 3, 'decks 3'"),
        ("decks = 3", "decks = true", "decks must be a whole number"),
        ("2000", "2.000", r"target.* not 2\.000\. Did you mean 2000\?"),
        ("2000", '"2.000"', r"target.* not 2\.000\. Did you mean 2000\?"),
        ("2000", "1.000.000", "Did you mean 1000000"),
        ("2000", "0,100", "target.* not '0,100'"),
        ('["A", "2"]', "2, a joker", "wild_ranks: 'a joker' may or may not name the aces"),
        ('["A", "2"]', "[\nA,\n2\n]\ndecks 3", "Line 8, 'decks 3'"),
        ("2000", "2.50", r"target.* not 2\.50\.$"),
        ("decks = 3", "version = 1", "There is no option 'version'"),
        ("decks = 3", 'kind = "variant"\nversion = 1', "There is no option 'kind'"),
        ("decks = 3", 'decks = "3', "Line 3"),
        ("2000", '"20,00"', "target.* not '20,00'"),
        ("true", '"maybe"', 'wild_sets must be "yes" or "no"'),
        ("true", "1", "wild_sets must be"),
        ('"A"', '"acse"', "wild_ranks: .*Did you mean 'ace'"),
        ('"2"', '"2s"', "wild_ranks: '2s' is a card, not a rank"),
        ("JD", '"jack of diamond"', "values: .*Did you mean 'jack of diamonds'"),
        ("JD", '"Q♠"', "values names QS twice"),
        ("JD = 50", "jokers = banked", "jokers is under .values."),
        ("JD", "hand-size", "hand_size is under .values."),
        ("decks = 3", 'take_top = "nevr"', "take_top .*Did you mean 'never'"),
    ],
)
def test_a_doubtful_file_is_refused_with_its_name_and_the_option(tmp_path, old, new, message):
    with pytest.raises(QueensError, match=f"ours.toml: .*{message}"):
        load_variant(saved(tmp_path, CLEAN.replace(old, new)))


def test_a_file_that_cannot_be_read(tmp_path):
    for path in (tmp_path / "missing.toml", tmp_path, 3, "a\0b"):
        with pytest.raises(ParseError, match=r"missing\.toml: No such|directory|denied|path"):
            load_variant(path)
    with pytest.raises(InvalidVariantError, match="must be a Variant"):
        format_house_rules("solo")


@pytest.mark.parametrize(
    "text",
    [
        "a = " + "[" * 50_000,
        "a = " + "{a=" * 20_000,
        "a." * 40_000 + "a = 1",
        "[" + "a." * 40_000 + "a]",
        "decks = " + "9" * 50_000,
        "decks = 0x" + "f" * 50_000,
        'a = ["""\n""", ' + "[" * 50_000,
        "#" * 100_001,
        '{"a": ' + "[" * 50_000,
    ],
    ids=range(9),
)
def test_input_past_the_limits_gets_a_parse_error(text):
    with pytest.raises(ParseError, match=r"nested|digits|limit|multi-line"):
        parse_house_rules(text)


@given(variants())
def test_any_variant_is_written_as_a_file_that_reads_back(variant):
    assert parse_house_rules(format_house_rules(variant)) == variant


def test_the_file_is_short():
    assert format_house_rules(SOLO) == 'base = "solo"\n'
    assert format_house_rules(Variant.partnership(5)) == 'base = "partnership"\nplayers = 5\n'


PIECES = [
    *OPTIONS,
    "base",
    "solo",
    "none",
    "yes",
    "2",
    "1e9",
    "2026-12-25",
    "QS",
    *"=\"'[]{}.,#\n\\ ",
]
LINES = st.tuples(st.sampled_from(PIECES), st.lists(st.sampled_from(PIECES) | st.text(max_size=3)))


@settings(max_examples=500)
@given(st.lists(LINES.map(lambda line: f"{line[0]} = {''.join(line[1])}"), max_size=3), st.binary())
def test_noise_gives_a_variant_or_a_queens_error(lines, noise):
    for text in ("\n".join(['base = "solo"', *lines]), noise):
        try:
            variant = parse_house_rules(text)
        except QueensError:
            continue
        assert isinstance(variant, Variant)


@pytest.mark.parametrize(
    "text",
    [
        "{“base”: “solo”, “wild_ranks”: [“K”, “2”]}",
        '{"base": "solo", "wild_ranks": ["K", "2",],\n}',
        "{'base': 'solo', 'wild_ranks': ['K', '2's']}",
        "{‘base’: ‘solo’, ‘wild_ranks’: ‘K’s 2’s’}",
        "{base: solo, wild ranks: [kings, 2], wild_sets: true}",
        '// Ours, {or "yours"}\r\n{"base": "solo", # or bank\r\n"wild_ranks": "K 2", // more?\r\n}',
        *(
            f"base = {base}\nwild_ranks = {ranks}"
            for base in ("solo", '"solo"')
            for ranks in [
                "[2’s, K’s]",
                "[2's, K's]",
                '["2’s", "K’s"]',
                "2’s, K’s",
                '"K", "2"',
                "“K” “2”  # or “A”",
                "'K', '2'",
                "[‘K’s’, ‘2’s’]",
                '["K", 2’s]',
                'K, "2"',
                "K, '2'",
                '"K 2",',
                '[\n"K",\n2,\n]',
                "[\n  kings,  # and [no more]\n\n  2’s,\n]  # so",
                '[K\n"2"]',
            ]
        ),
        *(
            f'# The {quotes} house {quotes} rules\nbase = {base} # {quotes}\nwild_ranks = "K 2"'
            for base in ("solo", '"solo"')
            for quotes in ("'" * 3, '"' * 3)
        ),
    ],
)
def test_quotes_commas_and_comments_as_people_type_them(text):
    assert parse_house_rules(text) == Variant.solo().replace(wild_ranks="K 2")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"base": "solo", "target": 2.000}', "Did you mean 2000"),
        ('{"base": "solo", "target": 2,000}', "Not valid JSON at line 1:"),
        ('{"base": "solo", "version": 1}', "no option 'version'"),
        ("{“base”: “solo”\n“decks”: 3}", "Not valid JSON at line 2: Expecting ','"),
        ("{base: solo, base: bank}", "appears twice"),
        ("base = solo\n[values]\nQS = 1.000", "'QS' must be a whole number, not 1.000. Did you"),
    ],
)
def test_what_cannot_be_repaired_is_refused_with_its_cause(text, cause):
    with pytest.raises(QueensError, match=cause):
        parse_house_rules(text)


@pytest.mark.parametrize(
    "text",
    [
        'base = solo\ntarget = "1’500",\n[values]\n9’s = 20',
        "{base: solo, target: 1’500, values: {9: 20}}",
        '{"base": "solo", "target": 1500.0, "values": {"9": 20.0}}',
    ],
)
def test_apostrophes_in_keys_and_numbers(text):
    assert parse_house_rules(text) == Variant.solo().replace(target=1500, values={"9": 20})


@attrs.frozen
class Toast(Rule):
    words: str = ""
    at: tuple[int, ...] = ()
    names: tuple[str, ...] = ()
    span: tuple[int, int] = (0, 0)


@pytest.mark.parametrize(
    "text",
    [
        'base = solo\n[rules.toast]\nwords = "the table’s “big” night"',
        '{"base": "solo", "rules": {"toast": {"words": "the table’s “big” night"}},}',
    ],
)
def test_repairing_one_place_leaves_a_rules_text_as_it_is(text):
    assert parse_house_rules(text, rules=[Toast]).rules == (Toast("the table’s “big” night"),)


@pytest.mark.parametrize(
    "text",
    [
        *(f"rules.toast.at = {typed}" for typed in ["1,000", '"1 000"', "1,500", "[500, 1,500]"]),
        *(f"rules.toast.at = {typed}" for typed in ["0 1 500", "[0 1 500]", '"0 1\u202f500"']),
        '{"rules": {"toast": {"at": [500, 1,500]}}}',
    ],
)
def test_thousands_in_a_list_are_not_split(text):
    with pytest.raises(QueensError, match=r"1[,\s]\d00 may be one number or two. Write 1\d00, or"):
        parse_house_rules("base = solo", text, rules=[Toast])


@pytest.mark.parametrize("sign", ["Q♠", "10♥", "5€", "♣♦♥♠", "😀"])
def test_a_very_short_file_in_utf_8_is_never_taken_for_another_encoding(sign):
    assert parse_house_rules(f"# {sign}\nbase = solo\n".encode()) == Variant.solo()
    with pytest.raises(QueensError, match=sign.lower()):
        parse_house_rules(f"base={sign}".encode())


@pytest.mark.parametrize("typed", ["[1,000, 2,500]", "1,000, 2500", "1 000, 2,500,"])
def test_a_comma_and_a_space_set_numbers_with_thousands_apart(typed):
    [toast] = parse_house_rules(f"base = solo\n[rules.toast]\nat = {typed}", rules=[Toast]).rules
    assert toast.at == (1000, 2500)


@pytest.mark.parametrize(
    ("line", "toast"),
    [
        ("at = 500, 1,500", Toast(at=(500, 1500))),
        ("at = 15 50 90 120", Toast(at=(15, 50, 90, 120))),
        ("at = 100,200", Toast(at=(100, 200))),
        ("at = [1.0, 2]", Toast(at=(1, 2))),
        ("span = 500, 1,500", Toast(span=(500, 1500))),
        ("names = [North East, West]", Toast(names=("North East", "West"))),
        ("names = [\nNorth East\nWest\n]", Toast(names=("North East", "West"))),
        ("names = North West", Toast(names=("North", "West"))),
    ],
)
def test_lists_in_a_rules_fields(line, toast):
    text = f"base = solo\n[rules.toast]\n{line}"
    assert parse_house_rules(text, rules=[Toast]).rules == (toast,)


def test_an_article_is_never_taken_for_the_aces():
    for make in (
        lambda: MILLE.replace(wild_ranks="2, a king"),
        lambda: UnlaidRanks("a three"),
        lambda: parse_house_rules("base = solo\nrules.unlaid_ranks.ranks = a three"),
    ):
        with pytest.raises(InvalidVariantError, match=r"'a (king|three)'"):
            make()


@attrs.frozen
class Prize(Rule):
    cards: frozenset[Card] | None = None
    one: Card | Rank = Rank.TWO


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("values.2s = 25", "Write '2S' or '2'"),
        ("[values]\njd = 50\nks = 25", "Write 'KS' or 'K'"),
        ("values.qs = 25", "Write 'QS' or 'Q'"),
        ("aside_cards = 3s", "Write '3S' or '3C 3D 3H 3S'"),
        ("rules.stop_cards.cards = 3s", "Write '3S' or '3C 3D 3H 3S'"),
        ("rules.stop_cards.cards = jd, 3s", "Write '3S' or"),
        ('rules.prize.cards = ["3s"]', "Write '3S' or"),
        ("rules.prize.one = 3s", "Write '3S' or '3'"),
    ],
)
def test_what_may_be_a_spade_or_a_plural_is_refused(line, advice):
    with pytest.raises(InvalidVariantError, match=advice):
        parse_house_rules("base = mille", line, rules=[Prize])


def test_a_spade_or_a_plural_is_refused_in_python_too():
    for make in (lambda: StopCards("3s"), lambda: MILLE.replace(values={"3s": 5})):
        with pytest.raises(InvalidVariantError, match="the spade or all four suits"):
            make()


def test_it_is_the_spade_if_its_rank_is_named_again():
    text = "base = mille\nrules.stop_cards.cards = 3c 3s\n[values]\n2s = 1\n2 = 3"
    assert parse_house_rules(text) == MILLE.replace(
        rules=[StopCards("3C 3S")], values={"2S": 1, "2": 3}
    )


def test_a_saved_variant_takes_no_base_and_leaves_nothing_of_what_came_before():
    with pytest.raises(InvalidVariantError, match="base cannot change a saved variant"):
        parse_house_rules(dumps(MILLE), "decks = 3", "base = solo")
    assert parse_house_rules("base = solo\n[rules.win_by]", dumps(MILLE)) == MILLE


def test_tens_of_thousands_between_brackets_are_not_split():
    with pytest.raises(QueensError, match="12,500 may be one number or two"):
        parse_house_rules("base = solo", "rules.toast.at = [0, 12,500]", rules=[Toast])


@pytest.mark.parametrize("padding", ["", " "])
@pytest.mark.parametrize(
    ("comment", "encoding"),
    [
        ("Pravidla naší rodiny, ať žije", "cp1250"),
        ("Règles de la maison, à Noël", "mac_roman"),
        ("我が家のルール表", "shift_jis"),
        ("我们家的规则", "gbk"),
    ],
)
def test_a_comment_may_be_in_any_encoding(comment, encoding, padding):
    for text in (f"# {comment}\nbase = solo", f'{{"base": "solo"}} // {comment}'):
        assert parse_house_rules(f"{text}{padding}\n".encode(encoding)) == SOLO


@pytest.mark.parametrize(
    "data",
    [
        "base = “solo”\n".encode("shift_jis"),
        "base = “solo”\n".encode("mac_roman"),
        "base = solo\nwild_ranks = 2\uff0cA\n".encode("gbk"),
        "base = solo\n".encode("utf-16")[:-1],
        b"PK\x03\x04\x14\0\0\0\x08\0word/document.xml",
    ],
)
def test_a_file_that_cannot_be_decoded_is_told_so(data):
    with pytest.raises(QueensError, match=r"encoding.* UTF-8"):
        parse_house_rules(data)


@attrs.frozen
class Greeting(Rule):
    to: str = ""


def test_a_comment_in_an_older_encoding_does_not_change_the_rest():
    data = "# Noël\n".encode("latin-1") + 'base = solo\nrules.greeting.to = "Zoë"'.encode()
    for mark in (b"", b"\xef\xbb\xbf"):
        assert parse_house_rules(mark + data, rules=[Greeting]).rules == (Greeting("Zoë"),)


@pytest.mark.parametrize("to", ['"Zoë"', "Zoë", "'#1 Zoë'", "a//Zoë"])
def test_a_value_in_an_older_encoding_is_refused_with_its_line(to):
    data = f"# Noël\r\nbase = solo\r\nrules.greeting.to = {to}".encode("latin-1")
    with pytest.raises(ParseError, match=r"^Line 3 .* Save the file as UTF-8"):
        parse_house_rules(data, rules=[Greeting])


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_a_file_may_start_with_a_ruled_line(encoding):
    assert parse_house_rules(f"#{'═' * 70}\nbase = solo\n".encode(encoding)) == SOLO


@pytest.mark.parametrize("end", [b"\x1a", b"\0" * 20])
def test_what_an_old_editor_puts_at_the_end_is_skipped(end):
    assert parse_house_rules(b"base = solo\r\n" + end) == SOLO


def test_threes_by_their_color():
    def read(red, black, values):
        return parse_house_rules(
            f"base = mille\naside_cards = {red}\n[values]\n{values}\n"
            f"[rules.stop_cards]\ncards = {black}\n"
        )

    clean = read("3D 3H", "3C 3S", "3D = 100\n3H = 100")
    assert read("red threes", "Black Threes", "red threes = 100") == clean
    assert read('["red three"]', '["black 3s"]', '"red 3" = 100') == clean


def test_a_color_joins_only_a_three():
    @attrs.frozen
    class Teams(Rule):
        names: tuple[str, ...] = ()

    variant = parse_house_rules("base = solo\nrules.teams.names = red blue black", rules=[Teams])
    assert variant.rules == (Teams(("red", "blue", "black")),)


@pytest.mark.parametrize("joint", ["and", ", and", "&", "AND"])
def test_a_list_of_ranks_or_cards_may_have_an_and(joint):
    lines = [
        "wild_ranks = aces{} twos",
        "aside_cards = 3D{} 3H",
        "rules.unlaid_ranks.ranks = 4{} 5",
    ]
    typed = [line.format(f" {joint}") for line in lines]
    plain = [line.format("") for line in lines]
    assert parse_house_rules("base = solo", *typed) == parse_house_rules("base = solo", *plain)
