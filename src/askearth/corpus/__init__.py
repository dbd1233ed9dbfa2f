"""Literature exports, and their keywords."""
