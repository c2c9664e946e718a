from hypothesis import HealthCheck, settings

# Seeded, so that a run never depends on luck or on how busy the machine is.
settings.register_profile(
    "queens",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("queens")
