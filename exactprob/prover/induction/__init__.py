"""Claims for every n and every K: loops, powers of a channel, and draws of any size."""
