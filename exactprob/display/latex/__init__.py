"""LaTeX: escaping, expressions, labels, widths and documents."""
