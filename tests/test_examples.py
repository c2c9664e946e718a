"""Every example runs: the programs in `examples/`, and the blocks in the README and the manual."""

import io
import runpy
import shutil
import sys

import pytest

from examples.own_rules import HOUSE
from queens import Game, Variant
from tests.blocks import run_blocks
from tests.test_manual import GENERATED, PAGES, ROOT

PRINTS = {
    "play_a_match.py": "won the match.",
    "score_pad.py": "Seats 0 & 2 & 4   240     0      0    240    240  Seat 2",
    "own_rules.py": "won the match.",
    "masked_agents.py": "player_3: ",
    "terminal_front_end.py": "is not a move",
}


PROGRAMS = [path for path in sorted(ROOT.glob("examples/*.py")) if not path.match("test_*")]


@pytest.mark.parametrize("program", PROGRAMS, ids=lambda path: path.name)
def test_each_program_runs(program, capsys, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("nonsense\ndraw\n"))
    runpy.run_path(str(program), run_name="__main__")
    assert PRINTS[program.name] in capsys.readouterr().out


def test_the_terminal_front_end_plays_a_whole_match(capsys, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda prompt: prompt.split("'")[1])
    play = runpy.run_path(str(ROOT / "examples/terminal_front_end.py"))["play"]
    play(Game.new(Variant.mille().replace(max_rounds=2), seed=1))
    assert capsys.readouterr().out.endswith("the match.\n")


@pytest.mark.long
@pytest.mark.usefixtures("briefly")
@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_block_of_each_page_runs(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path, dirs_exist_ok=True)
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.delitem(sys.modules, "own_rules", raising=False)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    text = GENERATED.sub("", page.read_text("utf-8"))  # Those are files with tests of their own.
    run_blocks(text, page, rules=[*map(type, HOUSE.rules)])
