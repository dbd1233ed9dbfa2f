"""Training visual-semantic models."""
