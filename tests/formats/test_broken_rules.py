"""Files saved by 0.2.0 and 0.3.0 in which a rule was broken, or that could not be started today."""

import json
import pickle
import re
import warnings

import attrs
import pytest

from queens import Game, GameState, IllegalMoveError, Pass, PlayerView, ScorePad, cli
from queens._engine import search
from queens.bots import HeuristicBot
from queens.formats import dumps, from_dict, loads, to_dict
from tests.formats.test_documents import FROZEN
from tests.helpers import BANK, laying, listed
from tests.house_rules import Forbid, PileTax


@attrs.frozen
class Ban(Forbid):
    pass


def text_of(name):
    return (FROZEN / "broken_rules" / f"{name}.json").read_text().strip()


WARNINGS = {
    "out_with_no_book": "Move 76 .*'meld KC KD KS' in round 1.*'books_to_go_out'",
    "threes_laid": "Move 11 .*'meld 3H 3H 3S'.*Threes are never laid",
    "own_rule_0_2": "Move 11 .*'ban'",
    "jokers_banked": None,
    "hands_outgrow": None,
    "opening_begun": None,
}


@pytest.mark.parametrize("name", WARNINGS)
def test_a_game_opens_whole_and_play_goes_on(name):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        game = loads(text_of(f"{name}_game"), Game, rules=[Ban])
        assert game.state == loads(text_of(f"{name}_state"), GameState, rules=[Ban])
        assert pickle.loads(pickle.dumps(game)) == game
    assert dumps(game) == text_of(f"{name}_game")
    assert len(caught) == bool(WARNINGS[name])
    for warning in caught:
        assert re.search(WARNINGS[name], str(warning.message))
    bot, rounds = HeuristicBot(0), len(game.state.rounds)
    while len(game.state.rounds) == rounds:
        game = game.apply(bot.choose(game.state.view(game.state.to_move)))
    assert game.events(0)


def test_an_opening_that_can_no_longer_be_finished_is_taken_back():
    state = loads(text_of("opening_begun_state"), GameState)
    assert state.legal_moves() == (Pass(),)
    assert len(state.apply(Pass()).hands[0]) == 15


def test_a_view_opens_with_the_moves_that_are_legal_now():
    data = json.loads(text_of("threes_forced_view"))
    assert "meld 3H 3H 3S" in data["legal_moves"]
    assert listed(view := from_dict(data, PlayerView), "meld 3") == []
    assert to_dict(view) | {"legal_moves": data["legal_moves"]} == data
    for moves in ([], ["draw"]):
        with pytest.raises(ValueError, match="legal_moves are not those"):
            from_dict(data | {"legal_moves": moves}, PlayerView)


@pytest.mark.parametrize("name", ["out_with_no_book_pad", "hands_outgrow_pad"])
def test_a_pad_opens_whole_and_can_be_corrected(name):
    pad = loads(text_of(name), ScorePad)
    assert dumps(pad) == text_of(name)
    first = json.loads(text_of(name))["rounds"][0]
    sets = [[laid["cards"] for laid in side] for side in first["sets"]]
    corrected = pad.correct(1, sets=sets, hands=first["hands"], went_out=0, extra=[5, 0])
    assert corrected.scores[0] == pad.scores[0] + 5


def test_loading_never_searches(monkeypatch):
    game = Game.new(BANK.replace(rules=[Forbid(("meld 3",))]), seed=1)
    for _ in range(60):
        game = game.apply(game.state.legal_moves()[0])
    saved = [game, game.state, game.state.view(game.state.to_move)]
    texts = [dumps(value) for value in saved]
    monkeypatch.delattr(search, "Search")
    assert [loads(t, type(v), rules=[Forbid]) for t, v in zip(texts, saved, strict=True)] == saved


@pytest.mark.parametrize("move", ["pass", "discard 9C"])
def test_only_a_table_with_rules_may_pass_or_discard_despite_forced_sets(move):
    def saved(*rules):
        return to_dict(Game(laying(BANK.replace(rules=rules), "KC KD KH 9C"))) | {"moves": [move]}

    assert from_dict(saved(PileTax()), Game, rules=[PileTax]).state.to_move == 1
    with pytest.raises(IllegalMoveError, match=r"^moves\[0\]"):
        from_dict(saved(), Game)


def test_the_command_steps_through_such_a_game(capsys, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda _: "")
    assert cli.main(["replay", str(FROZEN / "broken_rules/threes_laid_game.json"), "--step"]) == 0
    out, err = capsys.readouterr()
    assert "melded 3H 3H 3S" in out
    assert "kept as it was played" in " ".join(err.split())
