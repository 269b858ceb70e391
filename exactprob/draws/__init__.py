"""Coins, dice, urns and sequences."""
