import csv
import json
import re
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from queens import Variant, formats
from queens.bots import HeuristicBot, RandomBot
from queens.simulation import compare, records, simulate
from tests.helpers import MILLE

SHORT = MILLE.replace(max_rounds=1)
WORDS = ["simulate", "mille", "--set", "max_rounds=1", "--matches", "4", "--workers", "1"]


def test_simulate(run):
    report = simulate(SHORT, HeuristicBot, 4, workers=1)
    assert str(report.turns_per_round) in run(*WORDS, "--plot", "chart.svg")
    assert "Turns a round" in Path("chart.svg").read_text()
    assert "B - A" in run(*WORDS, "--against", "solo", "--bots", "random")
    data = json.loads(run(*WORDS, "--against", "wild_ranks=A 2", "--json"))
    assert data["first"]["turns_per_round"]["value"] == report.turns_per_round.value
    assert formats.from_dict(data["second"]["variant"], Variant).is_wild("AS")
    assert json.loads(run(*WORDS, "--matches", "1", "--json"))["score_spread"]["high"] is None


def test_a_sweep_has_one_table_and_one_chart(run):
    Path("[red]\x1b.toml").write_text('base = "solo"')
    others = ["--against", "hand_size=7", "--against", "decks=3", "--against", "[red]\x1b.toml"]
    out = run(*WORDS, *others, "--plot", "chart.svg")
    decks = compare(SHORT, SHORT.replace(decks=3), HeuristicBot, 4, workers=1)
    assert re.search(rf"decks=3 .* {re.escape(str(decks.difference.turns_per_match))}", out)
    assert (out.count("Turns a match"), out.count("Dealer + 2 wins")) == (1, 1)
    assert ("[red]?.toml" in out, "\x1b" in out) == (True, False)
    assert all(word in Path("chart.svg").read_text() for word in ("hand_size=7", "decks=3", "solo"))
    data = json.loads(run(*WORDS, *others, "--json"))
    assert data[1] == json.loads(run(*WORDS, "--against", "decks=3", "--json"))
    assert len(data) == 3


def test_the_csv_file_has_a_row_for_each_match(run):
    run(*WORDS, "--csv", "matches.csv")
    run(*WORDS, "--against", "players=3", "--csv", "matches.csv")
    run(*WORDS, "--bots", "queens:Draw", "--csv", "matches.csv", status=1)
    with Path("matches.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    for variant, own in [(SHORT, rows[0::2]), (SHORT.replace(players=3), rows[1::2])]:
        for record, row in zip(records(variant, HeuristicBot, 4, workers=1), own, strict=True):
            assert (row["variant"], row["seed"]) == (repr(variant), str(record.seed))
            assert (row["turns"], row["winners"]) == (str(record.turns), str(*record.winners))
            scores = [row[f"score_{side}"] for side in range(3)]
            assert scores == [*map(str, record.scores), ""][:3]


@pytest.mark.parametrize(("rows", "spare"), [(0, 20), (3, 0), (3, 20)])
def test_a_full_disk_leaves_only_whole_rows(run, rows, spare):
    run(*WORDS, "--csv", "all.csv")
    whole = b"".join(Path("all.csv").read_bytes().splitlines(keepends=True)[:rows])
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (len(whole) + spare, limits[1]))
    try:
        out = run(*WORDS, "--csv", "some.csv", status=1)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (Path("some.csv").read_bytes(), "some.csv: " in out) == (whole, True)


def test_anybodys_bot_is_imported_from_the_current_folder(run, monkeypatch):
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path("Our_bots.py").write_text("from queens.bots import RandomBot as Ours")
    data = json.loads(run(*WORDS, "--bots", "Our_bots:Ours, Heuristic", "--json"))
    report = simulate(SHORT, [RandomBot, HeuristicBot], 4, workers=1)
    assert data["scores"][0]["value"] == report.scores[0].value


NOISY = """
import atexit, os, sys, attrs
from queens import Rule
from queens.bots import RandomBot
print("at import")
atexit.register(print, "at exit")

@attrs.frozen
class Noisy(Rule):
    def score(self, end, side):
        print("from a rule")
        return 0

def bot(seed):
    print("from a bot")
    print("past the redirection", file=sys.__stdout__, flush=True)
    os.write(1, b"from C")
    return RandomBot(seed)
"""


@pytest.mark.parametrize(("method", "workers"), [("fork", "1"), ("fork", "2"), ("spawn", "2")])
def test_what_bots_and_rules_print_stays_out_of_the_json(method, workers, tmp_path):
    (tmp_path / "noisy.py").write_text(NOISY)
    code = f"import multiprocessing as m, queens.__main__ as q; m.set_start_method({method!r}); "
    words = [*WORDS, "--json", "--workers", workers, "--bots", "noisy:bot"]
    words += ["--rules", "noisy.py", "--set", "rules=noisy"]
    command = [sys.executable, "-c", f"{code}q.main()", *words]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert json.loads(done.stdout)["matches"] == 4
    assert all(words in done.stderr for words in ("at import", "from a rule", "at exit"))
    assert [done.stderr.count(words) for words in ("a bot", "redirection", "from C")] == [8] * 3


@pytest.mark.parametrize(
    ("name", "source", "message"),
    [
        ("leaves_in_play", "from sys import exit as bot", "called sys.exit("),
        ("leaves_at_once", "raise SystemExit", "cannot import leaves_at_once:bot"),
    ],
)
def test_a_bot_that_exits_fails_the_command(run, monkeypatch, name, source, message):
    monkeypatch.setattr(sys, "path", [*sys.path])
    Path(f"{name}.py").write_text(source)
    assert message in run(*WORDS, "--bots", f"{name}:bot", status=1)


@pytest.mark.parametrize(
    ("change", "advice"),
    [
        ("opening_points=0,100", "--against opening_points=0 --against opening_points=100."),
        ("target=500,600", "--against target=600. For one number, write target=500600."),
        ("values.QS=50, 100", "--against values.QS=50 --against values.QS=100."),
        ("take_top=never,always", "--against take_top=never --against take_top=always."),
    ],
)
def test_several_values_in_one_against_are_refused(run, change, advice):
    assert run(*WORDS, "--against", change, status=1).strip().endswith(advice)


@pytest.mark.parametrize(("typed", "target"), [("1,500", 1_500), ("100,000", 100_000)])
def test_thousands_in_against_are_one_number(run, typed, target):
    data = json.loads(run(*WORDS, "--against", f"target={typed}", "--json"))
    assert data["second"]["variant"]["target"] == target
