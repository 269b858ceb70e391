"""Certificates for powers of a channel and for loops, whose number of steps is unknown."""
