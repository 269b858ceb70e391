"""A second SpaceLike, VectorLike and MatrixLike, on which the library's own definitions run.

They build formulas where the numeric ones compute, and note what each step assumes. Whatever would
look inside a value (its length, its outcomes, whether it is zero) ends the run, so no branch is
ever taken on something unknown.
"""
