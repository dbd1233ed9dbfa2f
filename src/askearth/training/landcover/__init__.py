"""Training and scoring land-cover models."""
