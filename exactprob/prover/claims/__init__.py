"""What a claim is given, what it returns, and whether that holds of ordinary values."""
