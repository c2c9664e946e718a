import re

import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings

# These need tools that `make test` does not install. The Makefile has a target for each.
collect_ignore = [
    "benchmarks",
    "package/installed.py",
    "package/user_program.py",
    "web/in_chromium.py",
]

# Seeded, so that a run never depends on luck or on how busy the machine is.
settings.register_profile(
    "queens",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("queens")

LONG_RUNS = re.compile(
    r"corners|reach_the_endgame|is_sound|100_000|pinned|battery|page_runs|naive|sound_rules"
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Measuring coverage triples a test's time, so CI measures it on the others alone."""
    for item in items:
        if is_hypothesis_test(getattr(item, "obj", None)) or LONG_RUNS.search(item.nodeid):
            item.add_marker("long")
