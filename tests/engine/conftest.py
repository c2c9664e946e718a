import os
import sys

import pytest


@pytest.fixture(autouse="MUTANT_UNDER_TEST" in os.environ)
def _cold_caches():
    """Under `make mutants`, an answer cached by the real code would hide the mutant."""
    for name, module in list(sys.modules.items()):
        if name.startswith("queens._engine"):
            for function in vars(module).values():
                getattr(function, "cache_clear", lambda: None)()
