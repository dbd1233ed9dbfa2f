"""Answers that a network has learned, for what cannot be measured."""
