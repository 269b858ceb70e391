"""Import without the cycle collector, whose passes add a seventh to that time."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def uncollected() -> Iterator[None]:
    """Pause the collector, unless the program has settings of its own."""
    if not gc.isenabled() or gc.get_freeze_count():
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # these two move what was loaded to the oldest generation, without a pass
        gc.unfreeze()
        gc.enable()
