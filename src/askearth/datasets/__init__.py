"""Labelled data as it lies on disk, for training and evaluation."""
