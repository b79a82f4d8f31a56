"""Where objects come from: files, revisions of Git and clusters."""
