"""Keep the score at a real table, under the house rules in the file next to this one."""

from pathlib import Path

from queens import ScorePad, formats, render

pad = ScorePad(formats.load_variant(Path(__file__).with_name("house_rules.toml")))

# The cards as they lay when seat 2 went out: sets by side, hands by seat.
pad = pad.add(
    sets=[["QS Q Q 2", "JD J A", "7 7 7 7"], ["K K K", "5 5 2"]],
    hands=["4 9", "JK 8", "", "3", "10", "6 6"],
    went_out=2,
)
print(render.score_sheet(pad))
