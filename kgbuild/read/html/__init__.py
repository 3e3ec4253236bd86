"""Read the HTML that LaTeXML writes: its own output, and pages from ar5iv and arxiv.org/html."""

from kgbuild.read.html.page import read_html

__all__ = ["read_html"]
