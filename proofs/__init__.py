"""The propositions of the two sources, stated for the prover."""
