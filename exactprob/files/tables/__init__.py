"""Tables of observations, of counts and of channels, from files and dataframes."""
