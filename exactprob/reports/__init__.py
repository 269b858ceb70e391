"""Tables, worked derivations and documents."""

__all__: list[str] = []
