from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from queens.testing import variants
from tests.reference.compare import PRESETS, compare, drawing_variants, foot_variants


@pytest.mark.long
@pytest.mark.parametrize("preset", PRESETS, ids=repr)
def test_the_naive_rules_agree_on_the_presets(preset):
    assert sum(compare(preset, seed, 600) for seed in range(4)) > 1_000


@settings(max_examples=80)
@given(variants(), st.integers(0, 2**64))
def test_the_naive_rules_agree_on_random_variants(variant, seed):
    assert compare(variant, seed, 150) > 1


@settings(max_examples=100)
@given(
    variants(
        hand_size=st.integers(3, 14),
        opening_points=st.sampled_from([0, 30, 50, 90]),
        opening_sets=st.integers(1, 3),
        **dict.fromkeys(["discard_to_go_out", "forced_sets", "wild_sets"], st.booleans()),
    ),
    st.integers(0, 2**64),
)
def test_the_naive_rules_agree_on_openings(variant, seed):
    assert compare(variant, seed, 100) > 1


@pytest.mark.long
def test_the_naive_rules_agree_on_ways_to_draw():
    seen = Counter()

    @settings(max_examples=60)
    @given(drawing_variants(), st.integers(0, 2**64))
    def agree(variant, seed):
        compare(variant, seed, 150, seen)

    agree()
    assert seen["drew several after a reshuffle"] >= 5
    assert seen["drew too few"] >= 5
    assert seen["pile by lay-off listed with pairs"] >= 2
    assert seen["pile by lay-off"] >= 20
    assert seen["pile left behind"] >= 20


@pytest.mark.long
def test_the_naive_rules_agree_on_feet_aside_cards_and_closed_sets():
    seen = Counter()

    @settings(max_examples=90)
    @given(foot_variants(), st.integers(0, 2**64))
    def agree(variant, seed):
        compare(variant, seed, 300, seen)

    agree()
    reached = ["foot by discard", "foot by layoff", "aside by draw", "closed by layoff"]
    assert all(seen[effect] >= 2 for effect in reached), seen
