"""What a check covers at the big tables, and how it reports a pass or a failure."""

import warnings
from collections import Counter

import attrs
import pytest
from hypothesis import given, settings

from queens import Discard, LayOff, Meld, Rule, Take, TakePile, Variant, tables
from queens._variant.option_kinds import Choice
from queens._variant.options import OPTIONS
from queens.demands import Books
from queens.render._python import variant_call
from queens.rules import BookBonus, WinBy
from queens.testing import assume, check_variant, difference, variants
from queens.testing._snippets import import_lines
from tests.helpers import PARTNERSHIP, PRESETS

CANASTA = tables.canasta()


@attrs.frozen
class ForgetsSeatZero(Rule):
    def score(self, end, side):
        return 25 if end.went_out and end.variant.side_of(end.went_out) == side else 0


def going_out_earns_a_tip(before, move, after):
    assume(len(after.rounds) > len(before.rounds) and after.rounds[-1].went_out is not None)
    side = after.rounds[-1].sides[after.variant.side_of(after.rounds[-1].went_out)]
    assert ("forgets_seat_zero", 25) in side.bonuses


def failure(variant, *properties):
    with pytest.raises(AssertionError) as caught:
        check_variant(variant, *properties)
    return str(caught.value), caught.value.__notes__[-1]


@pytest.mark.long
@pytest.mark.parametrize("name", ["canasta", "hand_and_foot"])
def test_a_fault_at_one_seats_going_out_is_found_and_told_briefly(name):
    message, snippet = failure(
        tables.named(name).with_rules(ForgetsSeatZero()), going_out_earns_a_tip
    )
    assert message.startswith('going_out_earns_a_tip fails: assert ("forgets_seat_zero", 25) in')
    assert "side = SideScore(" in message
    assert f"    tables.{name}().with_rules(ForgetsSeatZero()),\n" in snippet
    assert snippet.count("import") == 3
    exec(snippet, names := {})
    assert names["state"].rounds[-1].went_out == 0


@pytest.mark.long
def test_at_canasta_every_seat_goes_out_in_every_way_and_every_rule_acts():
    def takes(before, move, after):
        assume(isinstance(move, TakePile))

    with warnings.catch_warnings(action="error"):
        coverage = check_variant(CANASTA, takes)
    for ways in coverage.went_out:
        assert min(ways[kind] for kind in (Discard, LayOff, Meld, TakePile)) >= 3
    assert coverage.applied["takes"] >= 100
    assert [*coverage.acted] == [rule.name for rule in CANASTA.rules]
    assert str(coverage).startswith(f"Checked {coverage.moves:,} moves")
    assert len(str(coverage).splitlines()) == 5


def test_a_failure_that_needs_an_empty_pile_is_shrunk():
    def there_is_a_pile(before, move, after):
        assert before.pile

    _, snippet = failure(PARTNERSHIP, there_is_a_pile)
    assert "pile=''" in snippet
    assert "stock=" not in snippet


def test_a_property_of_the_wrong_shape_is_told_so():
    message, _ = failure(PARTNERSHIP, lambda state: None)
    assert "TypeError" in message


@attrs.frozen
class NoSevens(Rule):
    def refuse_take(self, view, side, way):
        is_barred = way is Take.LAY_OFF and str(view.pile[-1].rank) == "7"
        return "Not a seven." if is_barred else None


@attrs.frozen
class OneMoreClean(Rule):
    def demands(self, start, side):
        return [Books("A third clean book.", size=7, count=3, clean=3)]


@pytest.mark.long
@pytest.mark.parametrize(
    ("table", "rule"),
    [
        (CANASTA, NoSevens()),
        (tables.hand_and_foot(), OneMoreClean()),
        (tables.hand_and_foot(), BookBonus(wild=1505)),
    ],
)
def test_difference_sees_each_new_hook(table, rule):
    assert difference(table, table.with_rules(rule))


@pytest.mark.parametrize(
    "call",
    [
        "tables.canasta()",
        "tables.canasta(players=2).replace(target=100).with_rules(WinBy(margin=5))",
        "tables.hand_and_foot().without_rules('stop_cards')",
        "Variant.bank().with_rules(WinBy(margin=5))",
    ],
)
def test_a_variant_is_written_from_the_nearest_table(call):
    assert variant_call(eval(call, {"tables": tables, "Variant": Variant, "WinBy": WinBy})) == call


@settings(max_examples=40)
@given(variants(shelf=True))
def test_what_is_written_builds_the_variant(variant):
    exec("\n".join([*import_lines(variant), f"built = {variant_call(variant)}"]), names := {})
    assert names["built"] == variant


@pytest.mark.long
def test_every_choice_and_every_option_that_is_off_comes_often():
    drawn = []
    settings(max_examples=500)(given(variants())(lambda variant: drawn.append(variant)))()
    for name, option in OPTIONS.items():
        counts, usual = Counter(getattr(one, name) for one in drawn), getattr(PRESETS[0], name)
        if isinstance(option.kind, Choice):
            assert min(counts[choice] for choice in option.kind.choices.values()) >= 25, name
        elif name != "rules" and all(getattr(one, name) == usual for one in PRESETS):
            assert len(drawn) - counts[usual] >= 25, name


def test_properties_of_one_name_are_counted_apart():
    def only(kind):
        return lambda before, move, after: assume(isinstance(move, kind))

    coverage = check_variant(Variant.mille(), only(object), only(Discard), moves=200)
    assert [*coverage.applied] == ["<lambda>", "<lambda> (2)"]
    assert coverage.applied["<lambda>"] > coverage.applied["<lambda> (2)"] > 0
