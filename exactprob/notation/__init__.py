"""Reading weights, labels and kets from text. Text is parsed, never evaluated."""
