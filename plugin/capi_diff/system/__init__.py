"""The streams, child processes and the file system."""
