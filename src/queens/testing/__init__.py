"""Property-test your own variants, and the programs that you build on them.

Importing this module also registers the library's types with ``hypothesis.strategies.from_type``.
"""

from queens._model.errors import needs_extra

with needs_extra("testing", "queens.testing"):
    from queens.testing._check_variant import check_variant
    from queens.testing._difference import Difference, difference
    from queens.testing._invariants import check_state, check_transition
    from queens.testing._rule_checks import assume
    from queens.testing._snippets import shrink
    from queens.testing._state_machine import StateMachine, state_machine
    from queens.testing._strategies import cards, games, illegal_moves, legal_moves, states
    from queens.testing._usage import Coverage, IdleRuleWarning, RuleUsage, rule_usage
    from queens.testing._variants import variants

__all__ = [
    "Coverage",
    "Difference",
    "IdleRuleWarning",
    "RuleUsage",
    "StateMachine",
    "assume",
    "cards",
    "check_state",
    "check_transition",
    "check_variant",
    "difference",
    "games",
    "illegal_moves",
    "legal_moves",
    "rule_usage",
    "shrink",
    "state_machine",
    "states",
    "variants",
]
