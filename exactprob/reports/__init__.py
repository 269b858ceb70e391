"""Comparisons, worked derivations and documents."""

from exactprob.reports.report import Report

__all__ = ["Report"]
