import pytest
from hypothesis import HealthCheck, is_hypothesis_test, settings

from queens.testing import _check_variant, _usage

# These need tools that `make test` does not install. The Makefile has a target for each.
collect_ignore = [
    "package/installed.py",
    "package/user_program.py",
    "web/browsing.py",
    "web/in_chromium.py",
]

# Seeded, so that a run never depends on luck or on how busy the machine is.
settings.register_profile(
    "queens",
    derandomize=True,
    deadline=None,
    database=None,
    print_blob=False,  # Hypothesis turns it on in CI, which adds a note to every failure.
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("queens")


@pytest.fixture
def briefly(monkeypatch):
    """`check_variant` plays about an eighth of its moves."""
    monkeypatch.setattr(_usage, "MATCH_EFFORT", 4_000)
    monkeypatch.setattr(_check_variant, "_MOVES_CHECKED_IN_FULL", 30)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Coverage triples a test's time, so CI measures it only on those that are not long."""
    for item in items:
        uses_the_kit = item.nodeid.startswith(("examples/", "src/queens/testing/"))
        if uses_the_kit or is_hypothesis_test(getattr(item, "obj", None)):
            item.add_marker("long")
