"""The built-in LaTeX reader.

source → tokens → expand (macros, includes) → tree → outline (sections, floats) → text and cells
"""

from kgbuild.read.latex.files import main_file
from kgbuild.read.latex.paper import read_latex

__all__ = ["main_file", "read_latex"]
