"""Side conditions: recording them, checking them under substitution, and showing them."""
