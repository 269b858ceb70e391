"""Sums and products over abstract finite sets, and their normal form."""
