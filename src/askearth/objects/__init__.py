"""The things on a class map, as shapes in ground metres."""
