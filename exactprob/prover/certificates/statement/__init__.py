"""The statement of a theorem: the term of a claim, in the definitions of the prelude."""

from exactprob.prover.certificates.statement import channels, measures, multisets, numbers, sets

__all__ = ["channels", "measures", "multisets", "numbers", "sets"]  # each adds its readers
