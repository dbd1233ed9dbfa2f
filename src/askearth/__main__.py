"""`python -m askearth`."""

from askearth.cli.commands import main

main()
