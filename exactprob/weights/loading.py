"""Import sympy without the cycle collector, whose passes add a seventh to that time."""

import gc

_collecting = gc.isenabled() and not gc.get_freeze_count()  # a program's own settings are kept
if _collecting:
    gc.disable()
try:
    import sympy  # noqa: F401
finally:
    if _collecting:
        gc.freeze()  # these two move what was loaded to the oldest generation, without a pass
        gc.unfreeze()
        gc.enable()
