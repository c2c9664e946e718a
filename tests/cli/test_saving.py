"""Whatever happens to a save, no game is lost."""

import io
import json
import os
import subprocess
import sys
import tracemalloc
from contextlib import ExitStack
from functools import partial, partialmethod
from pathlib import Path
from types import SimpleNamespace

import pytest

from queens import Draw, Game, cli, formats
from queens.cli import _saving
from tests.helpers import MILLE

FILE = Path("g.json")
START = Game.new(MILLE, seed=1, dealer=1)
RESUME = ["play", "--resume", "g.json"]


@pytest.fixture(autouse=True)
def _save(run):
    FILE.write_text(formats.dumps(START))


def game_in(name):
    return formats.loads(Path(name).read_bytes(), Game)


def files():
    return sorted(path.name for path in Path().iterdir())


def meanwhile(monkeypatch, action, *lines):
    """Something happens while the command waits at its first prompt."""
    answers = iter(lines)

    def answer(prompt):
        if (line := next(answers)) is lines[0]:
            action()
        return line

    monkeypatch.setattr("builtins.input", answer)


@pytest.mark.parametrize("lines", [["quit"], ["draw", "quit"]], ids=" ".join)
@pytest.mark.parametrize("theirs", [formats.dumps(Game.new(MILLE, seed=2)), ""], ids=len)
def test_a_file_that_changed_is_left_and_the_game_kept_beside_it(run, monkeypatch, lines, theirs):
    Path("g-2.json").write_text("precious")
    meanwhile(monkeypatch, lambda: FILE.write_text(theirs), *lines)
    out = run(*RESUME)
    assert "g.json was changed by another program, so this game is now saved in g-3.json." in out
    assert out.endswith("queens play --resume g-3.json\n")
    assert (FILE.read_text(), Path("g-2.json").read_text()) == (theirs, "precious")
    assert game_in("g-3.json") == (START.apply(Draw()) if lines[1:] else START)
    assert files() == ["g-2.json", "g-3.json", "g.json"]


def test_a_new_games_file_is_guarded_too(run, monkeypatch):
    meanwhile(monkeypatch, lambda: FILE.replace("new.json"), "quit")
    run("play", "solo", "--save", "new.json")
    assert (game_in("new.json"), game_in("new-2.json").state.variant.players) == (START, 3)


def test_a_file_that_was_removed_is_written_again(run, monkeypatch):
    meanwhile(monkeypatch, FILE.unlink, "quit")
    run(*RESUME)
    assert (files(), game_in(FILE)) == (["g.json"], START)


@pytest.mark.parametrize("mode", [0o444, 0o664], ids=oct)
def test_opening_a_save_changes_nothing(run, mode):
    FILE.chmod(mode)
    before = FILE.stat()
    run(*RESUME)
    assert (FILE.stat().st_ino, FILE.stat().st_mode) == (before.st_ino, before.st_mode)
    assert files() == ["g.json"]


def test_a_move_keeps_the_mode_and_a_link(run):
    FILE.chmod(0o664)
    Path("link.json").symlink_to(FILE)
    run("play", "--resume", "link.json", typed="draw\n")
    assert (FILE.stat().st_mode & 0o777, game_in(FILE).move_count) == (0o664, 1)
    assert Path("link.json").is_symlink()


def test_a_read_only_save_is_played_on_beside_itself(run):
    FILE.chmod(0o444)
    assert "g.json is read-only" in run(*RESUME, typed="draw\n")
    assert (game_in(FILE), game_in("g-2.json").move_count) == (START, 1)


def test_the_draft_that_a_kill_leaves_is_removed_and_nothing_else(run):
    code = "import os; from queens import cli; os.fsync = os._exit; "
    subprocess.run([sys.executable, "-c", f"{code}cli.main({RESUME})"], input=b"draw\n")
    assert (".g.json.queens-draft" in files(), game_in(FILE)) == (True, START)
    Path(".g.json.original").touch()
    run(*RESUME)
    assert files() == [".g.json.original", "g.json"]


# It waits until all have read the save, and its disk is slow, so that their saves overlap.
COMPETITOR = """
import os, sys, time
from pathlib import Path
from queens.cli import _options, _saving

os.fsync = lambda handle: time.sleep(0.2)
path, seats = Path("g.json"), [_options.Seat(sys.argv[1], None)]
loaded = _saving.load(path, [])
print(flush=True)
sys.stdin.read()
_saving.SaveFile(path, seats, loaded._replace(seats=[]), []).write(loaded.game)
"""


def test_programs_that_save_at_the_same_moment_each_keep_their_game():
    names = ["Ann", "Bob", "Cy"]
    with ExitStack() as stack:
        start = partial(subprocess.Popen, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        writers = [stack.enter_context(start([sys.executable, "-c", COMPETITOR, n])) for n in names]
        for writer in writers:
            writer.stdout.readline()
        for writer in writers:
            writer.stdin.close()
    assert files() == ["g-2.json", "g-3.json", "g.json"]
    seats = [json.loads(Path(name).read_text())["meta"]["seats"] for name in files()]
    assert sorted(seat["name"] for [seat] in seats) == names


def test_a_save_opens_where_no_lock_can_be_made(run):
    Path(".g.json.queens-lock").mkdir()  # A read-only folder would not stop root.
    assert "Saved." in run(*RESUME)


def test_a_missing_folder_is_not_made(run):
    assert "Cannot save to new/g.json: No such" in run("play", "--save", "new/g.json", status=1)
    assert files() == ["g.json"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_save_in_any_encoding_that_the_library_reads(run, encoding):
    seats = [{"name": "Zoë", "bot": None}, {"name": "Bot 1", "bot": "random"}]
    document = formats.to_dict(START) | {"meta": {"seats": seats}}
    FILE.write_text(json.dumps(document, ensure_ascii=False), encoding)
    assert "Zoë" in run("replay", "g.json")
    assert "Zoë" in run(*RESUME, typed="draw\n")
    assert json.loads(FILE.read_bytes())["meta"] == document["meta"]


@pytest.mark.parametrize("command", ["replay", "play --resume", "rules"])
def test_a_huge_file_is_not_read_whole(run, command):
    os.truncate(FILE, 300_000_000)
    tracemalloc.start()
    message = run(*command.split(), "g.json", status=1)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert ("larger than the limit" in message, peak < 50_000_000) == (True, True)


@pytest.mark.parametrize(
    "command", ["replay", "play --resume", "play --save", "rules", "rules --rules"]
)
def test_a_loop_of_links(run, command):
    Path("loop.py").symlink_to("loop.py")
    assert "loop.py: Too many levels" in run(*command.split(), "loop.py", status=1)


@pytest.mark.parametrize("stream", ["stdin", "stdout", "stderr"])
def test_a_closed_stream_is_like_an_empty_one(monkeypatch, stream):
    monkeypatch.setattr(sys, "stdin", io.StringIO())
    monkeypatch.setattr(sys, stream, None)
    assert (cli.main(RESUME), cli.main(["replay", "g.json", "--step"])) == (0, 0)


@pytest.mark.parametrize(
    ("system", "name", "quoted"),
    [
        ("nt", r"C:\games\g.json", r"C:\games\g.json"),
        ("nt", r"C:\our games\it's.json", r'''"C:\our games\it's.json"'''),
        ("nt", "you&me.json", '"you&me.json"'),
        ("posix", "our $game.json", "'our $game.json'"),
    ],
)
def test_the_hint_is_quoted_for_the_systems_shell(monkeypatch, system, name, quoted):
    monkeypatch.setattr(_saving, "os", SimpleNamespace(name=system))
    hint = _saving.SaveFile(Path(name), [], None, []).resume_command()
    assert hint == f"queens play --resume {quoted}"


def held_open(monkeypatch, methods, times):
    """As on Windows while a virus scanner has the save or its draft open."""
    waits = []
    monkeypatch.setattr(_saving.time, "sleep", waits.append)

    def refusing(method, path, *arguments, **keywords):
        if len(waits) < times and path.name == ".g.json.queens-draft" and path.exists():
            raise PermissionError(13, "Access is denied")
        return method(path, *arguments, **keywords)

    for name in methods:
        monkeypatch.setattr(Path, name, partialmethod(partial(refusing, getattr(Path, name))))


@pytest.mark.parametrize("methods", [["replace"], ["replace", "unlink"]], ids=" ".join)
def test_a_file_that_is_open_for_a_moment_is_waited_for(run, monkeypatch, methods):
    held_open(monkeypatch, methods, times=3)
    assert "now saved in" not in run(*RESUME, typed="draw\n")
    assert (game_in("g.json"), files()) == (START.apply(Draw()), ["g.json"])


@pytest.mark.parametrize("methods", [["replace"], ["replace", "unlink"]], ids=" ".join)
def test_a_file_that_stays_open_is_left_and_the_game_kept_beside_it(run, monkeypatch, methods):
    held_open(monkeypatch, methods, times=100)
    out = run(*RESUME, typed="draw\n")
    assert "another program has it open, so this game is now saved in g-2.json." in out
    assert out.endswith("queens play --resume g-2.json\n")
    assert (game_in("g.json"), game_in("g-2.json")) == (START, START.apply(Draw()))
