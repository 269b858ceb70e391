"""Tables, network formats and saved results."""

from exactprob.files.saving import load, save

__all__ = ["load", "save"]
