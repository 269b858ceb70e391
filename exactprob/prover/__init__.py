"""Prove or refute claims for all finite sets."""
