"""The parts of the solver for Markov chains, whose entry is ``linear/solving.py``."""
