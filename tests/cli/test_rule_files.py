"""`--rules FILE.py`."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from queens import Game, cli, formats, rules
from queens.__main__ import main
from queens.rules import BooksToGoOut
from tests.helpers import MILLE, laying

EXAMPLES = Path(__file__).parents[2] / "examples"
RULES = ["--rules", "our rules.py"]


@pytest.fixture(autouse=True)
def _files(run, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    shutil.copy(EXAMPLES / "own_rules.py", "our rules.py")
    shutil.copy(EXAMPLES / "own_rules.toml", "ours.toml")
    yield
    sys.modules.pop("our rules", None)


def test_a_game_is_played_saved_resumed_and_replayed(run):
    words = ["play", "ours.toml", *RULES, "--set", "players=2", "--seed", "3", "--save", "g.json"]
    out = run(*words, typed="draw\nquit\n")
    assert "queens play --resume g.json --rules 'our rules.py'" in out
    assert "--rules FILE.py" in run("play", "--resume", "g.json", status=1)
    assert "'no_early_queens'" in run("replay", "g.json", status=1)
    queen = next(card for card in out.rpartition("Hand:")[2].split() if card.startswith("Q"))
    out = run("play", "--resume", "g.json", *RULES, typed=f"discard {queen}\nrules\nquit\n")
    assert "It is too early to discard a queen." in out
    assert "more than 30 cards" in out
    assert "Player drew" in run("replay", "g.json", *RULES)


def test_rules_are_switched_on_by_name(run, capsys):
    assert "[rules.caught_queen]" in run("rules", *RULES, "--set", "rules=caught_queen", "--toml")
    assert cli.main(["rules", *RULES]) == 0
    out, err = capsys.readouterr()
    assert "House rules" not in out
    assert "--set rules=no_early_queens,caught_queen," in err


@pytest.mark.parametrize("name", ["sub/our rules.py", "sub/json.py"])
def test_workers_that_are_not_forked_find_the_rules(name):
    code = "import multiprocessing as m, sys; from queens import cli; m.set_start_method('spawn'); "
    words = ["simulate", "--rules", name, "--set", "max_rounds=1", "--matches", "4"]
    words += ["--workers", "2", "--against", "rules=caught_queen"]
    Path("sub").mkdir()
    Path("our rules.py").rename(name)
    out = subprocess.check_output(
        [sys.executable, "-c", f"{code}sys.exit(cli.main({words}))"],
        text=True,
        env=os.environ | {"COLUMNS": "200"},
    )
    assert "rules=[CaughtQueen()]" in out


def test_a_file_may_share_its_name_with_a_module(run):
    Path("our rules.py").rename("json.py")
    assert "costs double" in run("rules", "ours.toml", "--rules", "json.py")
    assert hasattr(sys.modules["json"], "loads")


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("missing.py", None, "missing.py: No such file"),
        ("ours.toml", None, "takes a Python file"),
        ("bad.py", "x = 1\ny = x / 0", "bad.py, line 2: ZeroDivisionError"),
        ("bad.py", "import sys\nsys.exit(0)", "bad.py, line 2: SystemExit"),
        ("bad.py", "def", "SyntaxError"),
        ("none.py", "from queens import Rule\nclass Plain(Rule): pass", "has no rule"),
    ],
)
def test_a_bad_file(run, name, source, message):
    if source:
        Path(name).write_text(source)
    assert message in run("rules", "--rules", name, status=1)


def test_a_rule_that_exits_fails_the_command(monkeypatch):
    Path("our rules.py").write_text(
        "import attrs, queens, sys\n"
        "@attrs.frozen\n"
        "class Leaves(queens.Rule):\n"
        "    def describe(self): sys.exit(0)"
    )
    monkeypatch.setattr(sys, "argv", ["queens", "rules", *RULES, "--set", "rules=leaves"])
    with pytest.raises(SystemExit, match="a rule called sys"):
        main()


def test_the_shelf_needs_no_file(run):
    books = ["--set", "rules.books_to_go_out.count=2"]
    assert "two sets of seven" in run("rules", *books)
    run("play", *books, "--save", "g.json", typed="draw\n")
    assert "Saved" in run("play", "--resume", "g.json")
    assert "drew" in run("replay", "g.json")
    options = ["--set", "max_rounds=1", "--matches", "2", "--workers", "2"]
    assert "WinBy(margin=100)" in run("simulate", "--against", "rules=win_by", *options)


def test_a_table_is_named_as_a_preset_is(run):
    assert "Deal 15 cards" in run("rules", "canasta", "--players", "2")
    assert "7 decks" in run("rules", "hand_and_foot", "--players", "6")
    assert "foot 13" in run("play", "hand_and_foot", "--players", "2", typed="draw\nquit\n")
    assert run("play", "canasta", "--players", "5", status=1) == (
        "queens: Canasta is for 2 to 4 players, not 5.\n"
    )


def test_the_listing_of_the_shelf_is_a_house_rules_file(run):
    listing = run("rules", "--shelf")
    shelf = tuple(getattr(rules, name)() for name in rules.__all__)
    assert formats.parse_house_rules(f"base = solo\n{listing}").rules == shelf
    assert "[rules.frozen_pile]\nuntil_opened = false\n" in listing
    assert "takes no variant" in run("rules", "mille", "--shelf", status=1)


@pytest.mark.long
def test_check_prints_the_usage_and_names_an_idle_rule(run, monkeypatch):
    monkeypatch.setattr("queens.testing._usage.MATCH_EFFORT", 2_000)
    Path("ours.toml").write_text("base = solo\n[rules.stop cards]\n[rules.frozen pile]\n")
    out = run("check", "ours.toml")
    assert re.search(
        r"No fault was found.*Went out .*stop_cards: [1-9].* frozen_pile: 0", out, re.S
    )
    assert "'frozen_pile' never acted" in out


def test_check_exits_with_1_on_a_fault(capsys):
    assert cli.main(["check", "bank", "--set", "rules=books_to_go_out"]) == 1
    assert "Found a fault: no dead end from books_to_go_out" in capsys.readouterr().out


@pytest.mark.usefixtures("briefly")
def test_check_can_allow_passing(run):
    assert "No fault" in run("check", "bank", "--set", "rules=books_to_go_out", "--may-pass")


def test_check_takes_a_seed_and_a_number_of_moves(run):
    words = "check", "mille", "--set", "rules=no_wild_discards", "--moves", "200"
    assert re.search(r"Checked 2\d\d moves", run(*words))
    assert run(*words) != run(*words, "--seed", "1")


def test_a_person_with_no_move_is_told_to_pass(run):
    state = laying(MILLE.replace(rules=[BooksToGoOut()]), "5C")
    seats = [{"name": "North", "bot": None}, {"name": "South", "bot": "random"}]
    Path("game.json").write_text(formats.dumps(Game(state), meta={"seats": seats}))
    out = run("play", "--resume", "game.json", typed="x 5\npass\nquit\n")
    for words in ("so you must pass", "needs a set of seven", "North had no move and passed"):
        assert words in out
