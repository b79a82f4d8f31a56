"""Plain values: JSON, paths, objects, units, edits and errors."""
