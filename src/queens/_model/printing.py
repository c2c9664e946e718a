"""How values appear in pretty-printers."""

from typing import Any


class PrintsAsRepr:
    """Hypothesis prints an attrs class field by field, secrets and all, unless told otherwise."""

    __slots__ = ()

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(repr(self))
