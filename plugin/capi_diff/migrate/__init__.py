"""`capi-diff migrate`: the files that it edits, what it leaves to the user, and the proof of the result."""
