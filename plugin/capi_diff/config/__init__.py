"""Settings: an option, else its variable, else the default."""
