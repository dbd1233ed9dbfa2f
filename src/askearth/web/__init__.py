"""The map page: a thin layer over the Python twins."""
