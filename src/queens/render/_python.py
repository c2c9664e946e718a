"""A variant as the shortest Python that builds it, for titles and for failures to paste."""

from contextlib import suppress

from queens import QueensError, Variant, tables
from queens._variant.variant import differences, with_enums_by_name


def variant_call(variant: Variant) -> str:
    """Start from a preset or a table, and name only what differs."""
    calls = [repr(variant)]
    for name in tables.NAMES:
        with suppress(QueensError):  # The table may not be for so many, or may refuse a change.
            base = tables.named(name, None if name == "mille" else variant.players)
            calls.append(_call_from(base, name, variant))
    return min(calls, key=len)


def _call_from(base: Variant, name: str, variant: Variant) -> str:
    options = {key: value for key, value in differences(base, variant).items() if key != "rules"}
    changed = {rule.name for rule in {*variant.rules} ^ {*base.rules}}
    added = [rule for rule in variant.rules if rule.name in changed]
    dropped = sorted(changed - {rule.name for rule in added})
    if base.without_rules(*dropped).replace(**options).with_rules(*added) != variant:
        return repr(variant)  # Its rules are in another order.
    players = "" if base == tables.named(name) else f"players={base.players}"
    call = f"{'tables' if base.rules else 'Variant'}.{name}({players})"
    if dropped:
        call += f".without_rules({', '.join(map(repr, dropped))})"
    if options:
        call += f".replace({', '.join(f'{key}={value!r}' for key, value in options.items())})"
    if added:
        call += f".with_rules({', '.join(map(repr, added))})"
    return with_enums_by_name(call)
