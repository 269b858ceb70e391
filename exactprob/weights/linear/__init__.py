"""Vectors and matrices of scalars, and the kernels that work on them."""
