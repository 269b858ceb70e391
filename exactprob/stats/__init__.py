"""Statistics of weights on a space: moments, order, information and sampling."""
