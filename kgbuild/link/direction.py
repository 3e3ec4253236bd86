"""Whether a higher score is the better one."""

import re
from functools import lru_cache

from kgbuild.link.catalog import Catalog
from kgbuild.link.fold import metric_words

_LOWER = re.compile(
    r"error|[wcedt]er|pher|n?r?mse|rms|m?mae|s?mape|nme|[fk][iv]d|fad|perplexity|loss|nll|bp[cdb]|"
    r"lpips|niqe|mpjpe|mpvpe|epe|(?:min)?[af]de|distance|emd|ece|mce|fpr|fnr|miss|crps|regret|"
    r"time|latency|rel|absrel|sad"
)
_HIGHER = re.compile(
    r"accuracy|m?ap|m?iou|fone|(?:sacre)?bleu|rouge|meteor|cider|psnr|ssim|precision|recall|auc|"
    r"mrr|ndcg|hits|em|dice|pass|pck|mota|success|pearson|spearman|nmi|[ul]as|delta"
)


def higher_is_better(metric: str, shown: bool | None, catalog: Catalog) -> bool | None:
    """A standard measure's own direction, else what the paper shows, else the catalog's."""
    standard = standard_direction(metric)
    if standard is not None:
        return standard
    if shown is not None:
        return shown
    if metric_words(metric) <= {"mean", "overall", "total", "all"}:
        return None  # of anything; the catalog's direction is that of some other board
    entry = catalog.entry("metric", metric)
    return entry.higher_is_better if entry else None


@lru_cache(maxsize=1 << 12)
def standard_direction(metric: str) -> bool | None:
    words = metric_words(metric)
    if words & {"per", "reduction", "improvement", "normalized", "normalised"} and len(words) > 1:
        return None  # "per-class accuracy" and "error reduction" are not errors
    lower, higher = (any(map(pattern.fullmatch, words)) for pattern in (_LOWER, _HIGHER))
    return higher if lower != higher else None
