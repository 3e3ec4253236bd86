"""`python -m kgbuild` is the `kgbuild` command."""

from kgbuild.cli.app import main

main()
