"""The proof of a theorem: each step of the prover, as an instance of a lemma in Coq."""
