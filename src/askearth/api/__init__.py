"""The Python twins of the commands. They are re-exported by `askearth`."""
