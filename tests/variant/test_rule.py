"""Declaring a rule, and giving it to a variant."""

import copy
import dataclasses
import functools
import pickle

import attrs
import pytest

import queens
from examples import own_rules
from examples.own_rules import HOUSE, CaughtQueen, NoEarlyQueens
from queens import InvalidVariantError, Rule, Variant
from queens._variant.members import overriding
from tests.helpers import MILLE


@dataclasses.dataclass(frozen=True)
class NoQSOnTop2(Rule):
    pass


@dataclasses.dataclass(frozen=True, slots=True)
class Named(Rule):
    """One sentence,
    on two lines.

    And a note for programmers.
    """

    name = "ours"


def test_the_name_and_the_sentence():
    assert (NoQSOnTop2.name, NoQSOnTop2().describe()) == ("no_qs_on_top2", "No qs on top2.")
    assert (Named.name, Named().describe()) == ("ours", "One sentence, on two lines.")
    assert attrs.frozen(type("Heir", (NoEarlyQueens,), {})).name == "heir"
    assert type("Heir", (Named,), {})().describe() == Named().describe()


def test_rules_are_a_tuple_that_replace_sets_whole():
    assert Variant().rules == ()
    assert HOUSE.replace(target=9).rules == HOUSE.rules
    assert HOUSE.replace(rules=iter([Named()])).rules == (Named(),)
    assert HOUSE.replace(rules=[], max_rounds=None) == Variant()


def test_a_variant_with_rules_is_a_value():
    twins = [pickle.loads(pickle.dumps(HOUSE)), copy.deepcopy(HOUSE)]
    for twin in [*twins, eval(repr(HOUSE), vars(queens) | vars(own_rules))]:
        assert (twin, hash(twin)) == (HOUSE, hash(HOUSE))
    assert HOUSE.replace(rules=HOUSE.rules[::-1]) != HOUSE


def made(decorator, **fields):
    annotations = {name: type(value) for name, value in fields.items()}
    return decorator(type("Odd", (Rule,), {"__annotations__": annotations}))(**fields)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ([NoEarlyQueens(1), CaughtQueen(), NoEarlyQueens(2)], "Two rules are named 'no_early_q"),
        ([made(attrs.define)], "Odd is mutable"),
        ([made(attrs.define(unsafe_hash=True, slots=False))], "Odd is mutable"),
        ([made(dataclasses.dataclass)], "Odd is mutable"),
        ([made(lambda cls: cls)], "Put @attrs.frozen"),
        ([made(attrs.frozen, ranks=["Q"])], "Odd cannot be hashed .*tuples"),
        ([made(attrs.frozen, name="x")], "name of the rule Odd .*cannot be a field"),
        ([type("Late", (NoEarlyQueens,), {"stock": 5})()], "Late sets stock, which is ignored"),
        ([NoEarlyQueens], r"Write NoEarlyQueens\(\)"),
        (["no_early_queens"], "must be a Rule"),
        (NoEarlyQueens(), "rules must be a list"),
        (None, "rules must be a list"),
    ],
)
def test_what_is_refused(rules, message):
    with pytest.raises(InvalidVariantError, match=message):
        MILLE.replace(rules=rules)


@attrs.frozen
class Described(Rule):
    def describe(self):
        return "A method that could have a helper."


def test_a_cached_method_is_called():
    @attrs.frozen
    class Five(Described):
        @functools.cache  # noqa: B019
        def next_dealer(self, end, usual):
            return usual

    assert overriding((Five(),), "next_dealer") == (Five(),)


def test_a_method_that_takes_a_start_is_never_taken_for_a_helper():
    @attrs.frozen
    class Fifty(Described):
        def points_to_open(self, start, side):
            return 50

    with pytest.raises(queens.RuleError, match=r"Fifty\.points_to_open"):
        queens.GameState.new(MILLE.replace(rules=[Fifty()]))
