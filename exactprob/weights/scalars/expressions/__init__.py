"""The way in from sympy, and the way out to it."""
