"""Text to a typed query, and a query to a measurement."""
