"""What only a newer Python can write. `make newest` runs these."""

import subprocess
import sys

import pytest

SCRIPT = """
import dataclasses, multiprocessing, attrs
from typing import TYPE_CHECKING
from queens import Rule, Variant, formats, render
from queens.bots import RandomBot
from queens.simulation import simulate

{start}

def check(rule, bot):
    variant = Variant.mille().replace(max_rounds=1).with_rules(rule)
    assert formats.loads(formats.dumps(variant), Variant, rules=[type(rule)]) == variant
    text = formats.format_house_rules(variant)
    assert formats.parse_house_rules(text, rules=[type(rule)]) == variant
    formats.json_schema(Variant, rules=[type(rule)])
    multiprocessing.set_start_method("spawn", force=True)
    assert simulate(variant, bot, 2, workers=2) == simulate(variant, bot, 2, workers=1)

for frozen in attrs.frozen, dataclasses.dataclass(frozen=True):
    check(frozen(make_rule())(5, (1, 2)), Mine)
"""

ALIASES = """
type Points = int
type Several[T] = tuple[T, ...]

def make_rule():
    class Tip(Rule):
        points: Points
        rounds: Several[Points]
        def score(self, end, side) -> Points:
            return self.points
    return Tip

class Mine(RandomBot):
    def worth(self) -> Several[Points]: ...
"""

TYPE_CHECKING = """
if TYPE_CHECKING:
    from queens import Move, PlayerView, RoundEnd

def make_rule():
    class Tip(Rule):
        points: int
        rounds: tuple[int, ...]
        def score(self, end: RoundEnd, side: int) -> int:
            return self.points
    return Tip

class Mine(RandomBot):
    last: Move | None = None
    def choose(self, view: PlayerView) -> Move:
        return super().choose(view)
"""


@pytest.mark.parametrize(
    ("since", "start"), [((3, 12), ALIASES), ((3, 14), TYPE_CHECKING)], ids=["type", "checking"]
)
def test_a_scripts_rule_and_bot_are_saved_and_sent_to_workers(tmp_path, since, start):
    if sys.version_info < since:
        pytest.skip("This Python is too old.")
    (tmp_path / "script.py").write_text(SCRIPT.format(start=start))
    done = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
