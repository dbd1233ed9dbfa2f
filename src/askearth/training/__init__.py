"""Training and evaluation. This is the only package that imports PyTorch."""
