"""How the API server validates a value against a schema: types, limits, formats and CEL rules."""
