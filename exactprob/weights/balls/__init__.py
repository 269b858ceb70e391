"""Ball arithmetic, for signs, samples and decimals whose every digit is right."""
