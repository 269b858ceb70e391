"""Tables, network formats and saved results."""

__all__: list[str] = []
