"""Turn a folder of machine-learning papers into a knowledge graph of results."""

from kgbuild.errors import KgbuildError, ReadError
from kgbuild.library import Graph

# The function takes the sub-package's place as an attribute, as `unittest.main` does.
# `from kgbuild.read import ...` still finds the sub-package.
from kgbuild.read import read

__version__ = "0.1.0"
__all__ = ["Graph", "KgbuildError", "ReadError", "read"]
