"""Where `ontologies/` and `queries/` are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries both folders inside the package, and a checkout has them beside it.
_ROOT = _PACKAGE if (_PACKAGE / "ontologies").is_dir() else _PACKAGE.parent

ONTOLOGY = _ROOT / "ontologies" / "kgbuild.ttl"
QUERIES = _ROOT / "queries"
