"""Training change models."""
