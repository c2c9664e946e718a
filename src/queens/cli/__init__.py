"""The `queens` command. It reaches past the public API only in `_lab` and `_saving`."""

from queens._model.extras import needs_extra

with needs_extra("cli", "The queens command"):
    from queens.cli._commands import main

__all__ = ["main"]
