import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("long", settings.get_profile("quick"), max_examples=2000)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session")
def data():
    """The folder with the public networks/ and tables/."""
    folder = os.environ.get("EXACTPROB_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("set EXACTPROB_DATA to the folder of public networks and tables")
    return Path(folder)
