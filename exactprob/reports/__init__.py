"""Comparisons, worked derivations and documents."""

from exactprob.reports.comparison import compare
from exactprob.reports.engine import TexError
from exactprob.reports.explaining import explain
from exactprob.reports.report import Report

__all__ = ["Report", "TexError", "compare", "explain"]
