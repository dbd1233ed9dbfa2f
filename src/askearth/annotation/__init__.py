"""Describing change in the words of a literature."""
