"""What corresponds to what: objects, list items and moved fields."""
