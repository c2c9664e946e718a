"""The shelf's rules as lines to paste into a house-rules file."""

import textwrap

from queens import Rule, Variant, formats, rules


def shelf_listing() -> str:
    return "\n\n".join(_entry(getattr(rules, name)()) for name in rules.__all__)


def lines_to_paste(rule: Rule) -> str:
    return formats.format_house_rules(Variant(rules=[rule])).split("\n\n", 1)[1].rstrip()


def _entry(rule: Rule) -> str:
    meaning = Rule.describe(rule).replace("`", "")
    comment = textwrap.fill(meaning, 79, initial_indent="# ", subsequent_indent="# ")
    return f"{comment}\n{lines_to_paste(rule)}"
