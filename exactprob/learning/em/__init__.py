"""Expectation-maximisation, exact or to guaranteed digits."""
