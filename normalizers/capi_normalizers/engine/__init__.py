"""Judging one pair of objects. Start at `verdicts`."""
