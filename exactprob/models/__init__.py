"""Models as Python functions. ``paths`` defines their meaning, and the rest merges runs."""
