"""Keep the score at a real table, under the house rules in the file next to this one."""

from pathlib import Path

from queens import formats, match_winners, score_round

variant = formats.load_variant(Path(__file__).with_name("house_rules.toml"))
scores = [1280, 1395]

# The cards as they lay when seat 2 went out: sets by side, hands by seat.
result = score_round(
    variant,
    sets=[["QS QH QD 2C", "JD JC AS", "7C 7D 7H 7S"], ["KC KD KH", "5C 5D 2S"]],
    hands=["4C 9D", "JK 8S", "", "3H", "10C", "6D 6S"],
    went_out=2,
)

for side, line in enumerate(result.sides):
    scores[side] += line.total
    print(f"Side {side}: {line.sets} laid - {line.held} held = {line.total:+}, now {scores[side]}")
print("Winning sides:", match_winners(variant, scores, rounds_played=6))
