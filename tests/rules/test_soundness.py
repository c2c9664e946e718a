"""The shelf under the kit. As a program, it is `make shelf`, which plays all of it in full."""

import warnings

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from queens import GameState, rules, tables
from queens.testing import IdleRuleWarning, check_variant, variants
from tests.gallery import TABLES
from tests.helpers import BANK, MILLE, PARTNERSHIP, PRESETS, SOLO

# Where a rule cannot be played, and where it has nothing to do.
CLASHES = {"BooksToGoOut": [BANK], "OpeningByScore": [BANK], "PartnersInFoot": [BANK]}
IDLE = {
    "FrozenPile": [SOLO, BANK],
    "MustUseTopCard": [BANK],
    "WildsNeverOutnumber": [BANK],
}
# The options without which a rule has nothing to do at any preset.
PILE = {"take_pile": "natural_pair", "take_pile_needs_opening": False}
NEEDS = {
    "AsideBonus": {"aside_cards": "3H", "hand_size": 5},
    "ConcealedBonus": {"hand_size": 7},  # With more cards, the shortened check may not see it.
    "MustTakePile": PILE
    | {"pile_by_lay_off": True, "pile_outlasts_stock": True, "reshuffles": 0}
    | {"wild_ranks": "", "decks": 1, "hand_size": 11},
    "OpenFromHand": PILE | {"opening_points": 50, "jokers": "sets"},
    "PartnersInFoot": {"players": 4, "teams": 2, "hand_size": 5, "foot_size": 3},
}


def check_alone(name, preset):
    rule = rules.ByRound([3, 5, 7], "3 4 5") if name == "ByRound" else getattr(rules, name)()
    variant = preset.replace(rules=[rule], **NEEDS.get(name, {}))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        if preset in CLASHES.get(name, []):
            with pytest.raises(AssertionError, match=rule.name):
                check_variant(variant)
        else:
            check_variant(variant)
    expected = [IdleRuleWarning] if preset in IDLE.get(name, []) else []
    assert [warning.category for warning in caught] == expected, (variant, caught)


def check_mixes(count):
    tables = st.sampled_from(PRESETS).flatmap(lambda preset: variants(preset, shelf=True))

    @seed(0)
    @settings(max_examples=count, deadline=None, database=None, suppress_health_check=HealthCheck)
    @given(tables)
    def check(variant):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", IdleRuleWarning)
            check_variant(variant)

    check()


@pytest.mark.long
@pytest.mark.usefixtures("briefly")
@pytest.mark.parametrize("name", rules.__all__)
def test_each_rule_is_sound_and_acts(name):
    check_alone(name, MILLE if name == "WildsNeverOutnumber" else PARTNERSHIP)


@pytest.mark.long
@pytest.mark.usefixtures("briefly")
def test_mixes_are_sound():
    check_mixes(4)


@given(variants(), variants(shelf=True))
def test_the_shelf_is_drawn_from_only_when_asked(plain, variant):
    assert plain.rules == ()
    assert GameState.new(variant, seed=0).legal_moves()


if __name__ == "__main__":
    for name in rules.__all__:
        for preset in PRESETS:
            check_alone(name, preset)
        print(f"{name} is sound, and acts wherever it applies", flush=True)
    check_mixes(30)
    print("30 mixes are sound")
    warnings.simplefilter("error", IdleRuleWarning)
    sizes = {f"canasta for {n}": tables.canasta(n) for n in (2, 3)}
    sizes |= {f"hand_and_foot for {n}": tables.hand_and_foot(n) for n in (2, 3, 5, 6)}
    for name, table in (TABLES | sizes).items():
        check_variant(table)
        print(f"{name} is sound", flush=True)
