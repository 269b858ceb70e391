"""Outcomes and finite sets of them, and what the objects that users hand in mean."""
