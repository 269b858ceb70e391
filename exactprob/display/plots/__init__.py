"""Charts and curves on matplotlib Axes."""
