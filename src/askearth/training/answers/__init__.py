"""Training a model to answer questions."""
