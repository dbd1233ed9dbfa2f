"""One network definition a paper."""
