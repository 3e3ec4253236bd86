"""How each of a paper's entities goes with its others: SNLI calls for accuracy."""

from collections.abc import Sequence
from itertools import product

from kgbuild.extract.coreference import Cluster, Form
from kgbuild.extract.priors import Priors, pair_key, prior_keys
from kgbuild.forest import Row
from kgbuild.lexicon import Signs

_LIKELY = 12
_NAMED = 8  # of those, the ones whose names are signs for the others
_DATASET = 1


def _weight(row: Row) -> float:
    return row["context_mean"] * min(1, row["mentions"] / 3)


def _likely(rows: Sequence[Row]) -> list[int]:
    return sorted(range(len(rows)), key=lambda index: -_weight(rows[index]))[:_LIKELY]


def add_company(rows: Sequence[Row], clusters: Sequence[Cluster], priors: Priors) -> None:
    """How often Papers with Code lists each entity together with the paper's likely ones."""
    company = [(clusters[i], prior_keys(clusters[i]), _weight(rows[i])) for i in _likely(rows)]
    for row, cluster in zip(rows, clusters, strict=True):
        keys = [key for key in prior_keys(cluster) if key in priors.salient]
        name = cluster.forms[0].key
        called, calling, inside, around = [0.0] * 4, 0.0, 0.0, 0.0
        for other, other_keys, weight in company:
            if other.type != cluster.type:
                for ours, theirs in product(keys, other_keys):
                    both = weight * priors.together.get(pair_key(ours, theirs), 0)
                    share = both / (priors.salient.get(theirs, 0) + 1)
                    called[other.type] = max(called[other.type], share)
                    calling = max(calling, both / (priors.salient[ours] + 1))
            elif other is not cluster:
                inside += weight * (name in other.forms[0].key)
                around += weight * (other.forms[0].key in name)
        row.update(zip(("by_task", "by_dataset", "by_metric"), called, strict=False))
        row.update(called=sum(called), calling=calling, inside=inside, around=around)


def add_kin(rows: Sequence[Row], clusters: Sequence[Cluster]) -> None:
    """One thing's evidence is often split over like names: `segmentation`, `3D segmentation`."""
    for index, (row, cluster) in enumerate(zip(rows, clusters, strict=True)):
        rivals = [at for at, other in enumerate(clusters) if other.type == cluster.type]
        kin = [
            at for at in rivals if at != index and _alike(cluster.forms[0], clusters[at].forms[0])
        ]
        context = row["context_sum"] + sum(rows[at]["context_sum"] for at in kin)
        row |= {
            "kin": len(kin),
            "kin_ahead": sum(at < index for at in kin),
            "kin_context": max((rows[at]["context_mean"] for at in kin), default=0),
            "kin_context_sum": context,
            "kin_share": row["context_sum"] / (context or 1),
            "type_total": sum(_weight(rows[at]) for at in rivals),
            "type_best": max(_weight(rows[at]) for at in rivals),
        }
        for name in ("mentions", "in_title", "abstract"):
            row[f"kin_{name}"] = sum(rows[at][name] for at in kin)


def _alike(one: Form, other: Form) -> bool:
    return (
        one.key in other.key
        or other.key in one.key
        or one.initials == other.key
        or other.initials == one.key
        or 2 * len({*one.tokens} & {*other.tokens}) >= len({*one.tokens, *other.tokens})
    )


def name_signs(rows: Sequence[Row], clusters: Sequence[Cluster]) -> list[Signs]:
    """Each entity's name, alone and beside the likely ones, with a rough idea of its standing."""
    company = [clusters[index] for index in _likely(rows)[:_NAMED]]
    found = []
    for row, cluster in zip(rows, clusters, strict=True):
        kind, key, tokens = cluster.type, prior_keys(cluster)[0], cluster.forms[0].tokens
        signs = [
            f"{kind} context {round(4 * row['context_mean'] ** 0.5)}",
            f"{kind} mentions {int(row['mentions']).bit_length()}",
            f"{kind} rank {min(row['context_sum_rank'], 6)}",
            key,
            f"{kind} ends {tokens[-1]}",
            *(f"{kind} has {token}" for token in tokens),
        ]
        for other in company:
            if other.type != kind:
                partners = (key, *(tokens if other.type == _DATASET else ()))
                signs += (f"{kind} {own} with {prior_keys(other)[0]}" for own in partners)
        found.append(list(dict.fromkeys(signs)))
    return found
