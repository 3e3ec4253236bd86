"""What the papers with Papers with Code labels say about a name, before this paper is read."""

from msgspec import Struct

from kgbuild.extract.coreference import Cluster


class Priors(Struct):
    """Counts of papers, keyed by `prior_keys` and `pair_key`."""

    mentioned: dict[str, int] = {}
    salient: dict[str, int] = {}
    together: dict[str, int] = {}  # both names are salient


def prior_keys(cluster: Cluster) -> list[str]:
    return [f"{cluster.type}{form.key}" for form in cluster.forms[:2]]


def pair_key(one: str, other: str) -> str:
    return " ".join(sorted((one, other)))
