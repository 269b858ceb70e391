"""One weight as a numeral: exact, shortened or rounded."""
