import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, invariant, run_state_machine_as_test

import queens as q
from queens import testing
from tests.helpers import BANK, MILLE
from tests.testing.test_strategies import pasted

BRIEFLY = settings(max_examples=10, stateful_step_count=4)


class Mille(testing.StateMachine):
    variant = MILLE


BOTH_FORMS = pytest.mark.parametrize("base", [Mille, testing.state_machine(MILLE)])


def variants_played(base):
    played = set()

    class Watched(base):
        @invariant()
        def watch(self):
            played.add(self.state.variant)

    run_state_machine_as_test(Watched, settings=BRIEFLY)
    return played


@pytest.mark.long
def test_the_state_machine_passes():
    run_state_machine_as_test(testing.state_machine(), settings=settings(max_examples=25))


@BOTH_FORMS
@pytest.mark.long
def test_the_state_machine_checks_the_users_invariants(base):
    class NobodyLays(base):
        @invariant()
        def tables_are_empty(self):
            assert not any(self.state.sets)

    with pytest.raises(AssertionError) as caught:
        run_state_machine_as_test(
            NobodyLays, settings=settings(phases=[Phase.generate, Phase.shrink])
        )
    assert any(pasted(caught.value).state.sets)


@BOTH_FORMS
def test_an_initializer_sees_the_first_state_whether_it_runs_first_or_last(base):
    ran_first = set()

    class Remembers(base):
        @initialize()
        def remember(self):
            ran_first.add("game" not in vars(self))
            self.first, self.moves_before = self.state, self.game.move_count

        @invariant()
        def play_goes_on_from_there(self):
            assert self.game.move_count > self.moves_before or self.state == self.first

    run_state_machine_as_test(Remembers, settings=BRIEFLY)
    assert ran_first == {True, False}


@pytest.mark.long
@pytest.mark.skipif(
    sys.version_info >= (3, 12) or sys.gettrace() is not None, reason="Hypothesis does not trace"
)
def test_hypothesis_traces_a_failing_test_but_not_the_machine():
    traced = []

    class Fails(Mille):
        @invariant()
        def fail(self):
            traced.append(is_traced_by_hypothesis())
            assert not self.game.move_count

    @given(testing.states(MILLE))
    def fails(state):
        traced.append(is_traced_by_hypothesis())
        assert not state.turn

    with pytest.raises(AssertionError):
        run_state_machine_as_test(Fails, settings=BRIEFLY)
    assert not any(traced)
    with pytest.raises(AssertionError):
        fails()
    assert any(traced)


def is_traced_by_hypothesis():
    return "hypothesis" in repr(sys.gettrace())


def test_the_variant_may_be_a_variant_a_strategy_or_left_out():
    class Either(testing.StateMachine):
        variant = st.sampled_from([BANK, MILLE])

    assert variants_played(Mille) == {MILLE}
    assert variants_played(Either) == {BANK, MILLE}
    assert len(variants_played(testing.StateMachine)) > 2


def test_anything_else_is_no_variant():
    class Named(testing.StateMachine):
        variant = "mille"

    with pytest.raises(q.InvalidVariantError, match="must be a Variant"):
        variants_played(Named)


def test_the_manuals_machine_passes_strict_mypy(tmp_path):
    pytest.importorskip("mypy")
    manual = (Path(__file__).parents[2] / "docs/property-testing.md").read_text("utf-8")
    [block] = [block for block in manual.split("```") if "(StateMachine)" in block]
    (tmp_path / "bank.py").write_text("from queens import Variant" + block.removeprefix("python"))
    checked = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "--follow-imports=silent", "bank.py"],
        cwd=tmp_path,
        env=os.environ | {"MYPYPATH": str(Path(q.__file__).parents[1])},
        capture_output=True,
        text=True,
    )
    assert checked.returncode == 0, checked.stdout + checked.stderr


class CallsStart(Mille):
    @initialize()
    def start(self):
        super().start()


class ReadsInItsOwnStart(Mille):
    @initialize()
    def start(self):
        self.first = self.state


class ReadsWhenMade(Mille):
    def __init__(self):
        super().__init__()
        self.first = self.state


class SetsInAnInitializer(Mille):
    @initialize()
    def deal(self):
        self.game = q.Game.new(BANK, seed=1)


class SetsWhenMade(Mille):
    def __init__(self):
        super().__init__()
        self.game = q.Game.new(BANK, seed=1)


@pytest.mark.parametrize("base", [CallsStart, ReadsInItsOwnStart, ReadsWhenMade])
def test_a_subclass_may_read_the_game_at_any_time(base):
    assert variants_played(base) == {MILLE}


@pytest.mark.parametrize("base", [SetsInAnInitializer, SetsWhenMade])
def test_a_game_that_a_subclass_sets_is_kept(base):
    assert variants_played(base) == {BANK}
