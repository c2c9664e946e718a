"""The kinds of event that the frozen files and the playthroughs record."""

import queens

_NAMES = """
    Resumed CutForDeal DealerCut Dealt UpcardBuried UpcardCovered Reshuffled Drew TookTop TookPile
    JokersBanked LaidAside FootTaken Melded LaidOff Discarded Passed WentOut RoundScored MatchWon
"""
_KINDS = {getattr(queens, name) for name in _NAMES.split()}


def of_recorded_kinds(events):
    """The events without those of any kind that was added after the files were frozen."""
    return tuple(event for event in events if type(event) in _KINDS)
