"""How often each kind of 95% interval covers the true value: `make intervals`.

The matches are made up, so that the true value is known.
"""

import random
from functools import partial

from queens.simulation._estimates import Sums

TRIALS = 1_000


def event(chance):
    return lambda rng: [(int(rng.random() < chance), 1)]


def deal_of_a_duel(lose_both, win_both):
    weights = lose_both, 1 - lose_both - win_both, win_both
    return lambda rng: [(rng.choices([0, 1, 2], weights)[0], 2)]


def rounds_blocked(*chances):
    """A match has one of these chances in all its rounds, so the rounds are not independent."""

    def match(rng):
        rounds, chance = rng.randint(1, 9), rng.choice(chances)
        return [(sum(rng.random() < chance for _ in range(rounds)), rounds)]

    return match


def turns_and_rounds(rng):
    rounds = rng.randint(1, 9)
    return [(sum(rng.randint(10, 50) for _ in range(rounds)), rounds)]


def pair_of_wins(lose, gain):
    outcomes, same = [(0, 1), (1, 0), (0, 0), (1, 1)], (1 - lose - gain) / 2
    return lambda rng: [(won, 1) for won in rng.choices(outcomes, [lose, gain, same, same])[0]]


def pair_of_scores(chance):
    """With this chance, the second variant gives from 0 to 500 points more."""

    def match(rng):
        score = rng.randint(0, 2_000)
        return [(score + (rng.random() < chance) * rng.randint(0, 500), 1), (score, 1)]

    return match


difference_of_shares = partial(Sums.share, least=-1)
# Each kind has a function that makes up a match, the true value, and the way to estimate it.
KINDS = {
    "a share of 50%": (event(0.5), 0.5, Sums.share),
    "a share of 2%": (event(0.02), 0.02, Sums.share),
    "a share of 30% of the rounds": (rounds_blocked(0.1, 0.5), 0.3, Sums.share),
    "a share of 1% of the rounds": (rounds_blocked(*[0] * 19, 0.2), 0.01, Sums.share),
    "a duel, 40% of deals decisive": (deal_of_a_duel(0.1, 0.3), 0.6, Sums.share),
    "a duel, 3% of deals decisive": (deal_of_a_duel(0.005, 0.025), 0.51, Sums.share),
    "a difference of 10 points in a share": (pair_of_wins(0.1, 0.2), 0.1, difference_of_shares),
    "a difference of 2 points in a share": (pair_of_wins(0, 0.02), 0.02, difference_of_shares),
    "a mean score": (lambda rng: [(round(rng.gauss(900, 400)), 1)], 900, Sums.mean),
    "a mean with a long tail": (lambda rng: [(rng.getrandbits(4) ** 3, 1)], 900, Sums.mean),
    "a count, 0 in 98% of matches": (event(0.02), 0.02, Sums.mean),
    "a rate per round": (turns_and_rounds, 30, Sums.mean),
    "a difference of scores, in 50% of matches": (pair_of_scores(0.5), 125, Sums.mean),
    "a difference of scores, in 2% of matches": (pair_of_scores(0.02), 5, Sums.mean),
    "a difference of scores, in 10% of matches": (pair_of_scores(0.1), 25, Sums.mean),
}


def coverage(kind, matches, trials):
    (match, truth, estimate), rng, covered = KINDS[kind], random.Random(0), 0
    for _ in range(trials):
        sums = Sums()
        for _ in range(matches):
            sums.add(*match(rng))
        found = estimate(sums)
        covered += found.low <= truth <= found.high
    return covered / trials


if __name__ == "__main__":
    print(f"{'Covered in':44}{'30 matches':>12}{'200 matches':>12}")
    for kind in KINDS:
        shares = (coverage(kind, matches, TRIALS) for matches in (30, 200))
        print(f"{kind:44}" + "".join(f"{share:12.1%}" for share in shares), flush=True)
