"""The manual reads as plain Markdown, so its generated parts are committed.

`python -m tests.test_manual` writes them again.
"""

import inspect
import io
import re
import sys
from itertools import groupby
from pathlib import Path

import pytest

from queens import Game, Rank, Variant, rules
from queens._variant.options import OPTIONS, plain_options
from queens._variant.presets import PRESETS
from queens.cli._commands import lines_to_paste

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
GENERATED = re.compile(r"(<!-- generated from (\S+) -->\n).*?(<!-- end -->)", re.S)
VARIANTS = [Variant.preset(name) for name in PRESETS]


def table(heading, rows):
    return "".join(f"| {' | '.join(row)} |\n" for row in [heading, ["---"] * len(heading), *rows])


def cell(value):
    if isinstance(value, bool):
        return "yes" if value else "no"
    return (", ".join(value) or "none") if isinstance(value, list) else str(value)


def presets():
    rows = [
        [
            f"`{name}`",
            str(variant.hand_size),
            f"{variant.target:,}",
            f"in {variant.teams} teams" if variant.teams else "alone",
            " and ".join(f"{rank.name.lower()}s" for rank in sorted(variant.wild_ranks)),
        ]
        for name, variant in zip(PRESETS, VARIANTS, strict=True)
    ]
    return table(["Preset", "Cards dealt", "Target", "Played", "Wild"], rows)


def options():
    cells = {
        name: [cell(plain_options(variant)[name]) for variant in VARIANTS]
        for name in OPTIONS
        if name not in ("values", "rules")
    }
    rows = [[f"`{name}`", *row] for name, row in cells.items() if len(set(row)) > 1]
    return table(["Option", *PRESETS], rows)


def meanings():
    defaults = plain_options(Variant()) | {"values": "below", "rules": []}
    rows = [
        [f"`{name}`", " ".join(option.meaning.split()), option.kind.allowed, cell(defaults[name])]
        for name, option in OPTIONS.items()
    ]
    return table(["Option", "Meaning", "May be", "Default"], rows)


def values():
    cards = sorted({card for variant in VARIANTS for card in variant.values.cards})
    rows = [[str(card), *(str(v.value(card)) for v in VARIANTS)] for card in cards]
    for row, ranks in groupby(reversed(Rank), lambda r: [str(v.values.ranks[r]) for v in VARIANTS]):
        highest, *lower = (rank.name.lower() for rank in ranks)
        rows.append([f"{lower[-1]} to {highest}" if lower else highest, *row])
    return table(["Card", *PRESETS], rows)


def shelf():
    entries = []
    for kind in (getattr(rules, name) for name in rules.__all__):
        source = inspect.getsource(kind)
        fields = re.findall(r'^    (\w+): .*?^    """(.*?)"""', source, re.M | re.S)
        meanings = "".join(f"- `{name}`: {meaning}\n" for name, meaning in fields)
        lines = f"```toml\n{lines_to_paste(kind())}\n```\n"
        entries.append([f"### {kind.__name__}\n", f"{inspect.getdoc(kind)}\n", lines, meanings])
    return "\n".join(part for entry in entries for part in entry if part)


def example(path):
    text = re.sub(r'\A""".*?"""\n\n', "", (ROOT / path).read_text("utf-8"), flags=re.S)
    return f"```{'python' if path.endswith('.py') else 'toml'}\n{text}```\n"


def current(page):
    def part(found):
        tables = {make.__name__: make for make in (presets, options, meanings, values, shelf)}
        text = tables[found[2]]() if found[2] in tables else example(found[2])
        return f"{found[1]}\n{text}\n{found[3]}"

    return GENERATED.sub(part, page.read_text("utf-8"))


def prose(page):
    return re.sub(r"^```\w.*?^```$", "", page.read_text("utf-8"), flags=re.M | re.S)


each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


@each_page
def test_generated_parts_are_current(page):
    assert page.read_text("utf-8") == current(page), "Run make records."


@each_page
def test_only_the_reference_needs_sphinx(page):
    assert bool(re.search(r"```\{|\{[\w:]+\}`", prose(page))) == (page.name == "api.md")


@each_page
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_opens_with_the_presets():
    first_screen = "\n".join((ROOT / "README.md").read_text("utf-8").splitlines()[:24])
    assert presets() in first_screen


def test_the_defaults_are_those_of_partnership():
    assert Variant() == Variant.partnership()


def test_the_tutorial_ends_with_a_loop_that_a_person_can_play(capsys, monkeypatch):
    tutorial = (ROOT / "docs/tutorial.md").read_text("utf-8")
    names = {"__name__": "page"}
    exec(re.findall(r"^```python\n(.*?)^```$", tutorial, re.M | re.S)[-1], names)
    typed = "discard 3\ndraw\nmeld Q Q Q 2\ndiscard jack\n"
    monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
    with pytest.raises(EOFError):
        names["play"](Game.new(Variant.solo(players=2), seed=1, dealer=1))
    printed = capsys.readouterr().out
    for line in ("You must draw", "Player melded QC QC QH.", "Player discarded JS.", "Bot drew"):
        assert line in printed


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(current(page), "utf-8")
