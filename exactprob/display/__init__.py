"""Views of values as text, LaTeX and plots. This layer knows no probability class."""
