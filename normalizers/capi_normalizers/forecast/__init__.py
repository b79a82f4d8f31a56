"""What a sync will do to the machines, and what of it will be refused."""
