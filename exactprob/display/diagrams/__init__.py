"""Graphs and forests, as text, TikZ, SVG and plots."""
