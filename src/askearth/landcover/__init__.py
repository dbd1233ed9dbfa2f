"""Land-cover maps: predicted from an image, or read from a file."""
