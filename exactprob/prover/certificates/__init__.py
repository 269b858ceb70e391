"""A proof as a Coq file: the claim in the definitions of the paper, and its record replayed."""
