"""The same few examples on every run. `--hypothesis-profile=thorough` draws many new ones."""

from hypothesis import HealthCheck, settings

_PATIENT = settings(deadline=None, database=None, suppress_health_check=list(HealthCheck))
settings.register_profile("quick", _PATIENT, derandomize=True, max_examples=3)
settings.register_profile("thorough", _PATIENT, derandomize=False, max_examples=100)
settings.load_profile("quick")
