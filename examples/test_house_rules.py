"""Property-testing a house rule. Run it with `pytest examples/test_house_rules.py`."""

import pytest
from hypothesis import given, settings

from queens import GameState, Variant
from queens.testing import check_variant, states

PARTNERSHIP = Variant.partnership()
# "Everybody pays for the cards in their hand, even if their partner went out."
HOUSE = PARTNERSHIP.replace(charge_partners=True)

seeded = settings(derandomize=True, deadline=None, max_examples=300)


def going_out_never_loses_points(state: GameState) -> None:
    result = state.rounds[-1]
    if result.went_out is not None:
        assert result.sides[state.variant.side_of(result.went_out)].total >= 0


def test_the_house_rule_makes_a_playable_game():
    check_variant(HOUSE)


@seeded
@given(states(PARTNERSHIP, phase="round_over"))
def test_in_partnership_going_out_never_loses_points(state):
    going_out_never_loses_points(state)


@pytest.mark.xfail(strict=True, raises=AssertionError, reason="see why with pytest --runxfail")
@seeded
@given(states(HOUSE, phase="round_over"))
def test_nor_under_the_house_rule(state):
    going_out_never_loses_points(state)
