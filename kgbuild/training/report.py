"""The rows that `model evaluate` prints."""

from pathlib import Path

from kgbuild.extract.model import Model
from kgbuild.training.evaluate import end_to_end, mention_score, on_gold_mentions, unseen_recall
from kgbuild.training.gold import Gold
from kgbuild.training.scirex import read_labelled
from kgbuild.training.sentences import read_scier, read_tdmsci

Row = tuple[str, float | None, float, float | None]


def report(
    folder: Path | None,
    device: str,
    scirex: Path,
    *,
    seen: Path | None = None,
    tdmsci: Path | None = None,
    scier: Path | None = None,
) -> list[Row]:
    labelled = read_labelled(scirex)
    others = {
        name: read(path)
        for name, read, path in (("tdmsci", read_tdmsci, tdmsci), ("scier", read_scier, scier))
        if path
    }
    known = [(p.words, p.spans(labels)) for p, labels in read_labelled(seen)] if seen else []
    model = Model.load(folder, device)
    papers, golds = [paper.words for paper, _ in labelled], [Gold.of(*pair) for pair in labelled]
    analyses = model.analyse(papers)
    scores = end_to_end(analyses, golds) | on_gold_mentions(model, papers, golds)
    for name, corpus in others.items():
        found = model.analyse([words for words, _ in corpus])
        scores[f"{name}_mentions"] = mention_score(found, [spans for _, spans in corpus])
    rows: list[Row] = [
        (name, round(precision, 1), round(recall, 1), round(f1, 1))
        for name, (precision, recall, f1) in scores.items()
    ]
    if seen:
        rows.append(("unseen_names", None, round(unseen_recall(analyses, golds, known), 1), None))
    return rows
