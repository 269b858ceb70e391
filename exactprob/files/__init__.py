"""Tables, network formats and saved results."""
