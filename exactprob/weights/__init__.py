"""Exact numbers: the one layer that imports flint. sympy goes in, and sympy comes out.

Scalars are rationals, rational functions, or quotients of sums of powers. Vectors and matrices
of them offer the primitives over which ``core`` writes each definition once.
"""
