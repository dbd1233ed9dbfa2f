"""Scoring model folders on held-out data, through the code that serves users."""
