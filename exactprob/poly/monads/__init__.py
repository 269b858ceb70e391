"""The lottery and maybe monads, and conditioning as a composite of their maps."""
