"""What each command does, apart from parsing its options. `session` is what they share."""
