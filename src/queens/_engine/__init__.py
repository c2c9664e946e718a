"""The rules, as functions of what one seat can see: the board and its own hand.

A function named `..._fault` gives the `Reason` that a move breaks a rule, or None. The list of
legal moves is built by asking those same functions, so the list and the refusals cannot disagree.
"""
