"""Train the table model: several networks, then the forest that says how far to trust them.

Each network leaves out a share of the papers. The forest learns from what it makes of those.
"""

import logging
import multiprocessing
import zlib
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import joblib
import numpy as np
import torch
from safetensors.torch import load_file, save_file

from kgbuild.errors import KgbuildError
from kgbuild.extract.tables.choices import Choices, choose
from kgbuild.extract.tables.confidence import board_signs
from kgbuild.extract.tables.inputs import Prepared, prepare
from kgbuild.extract.tables.mentions import Ints
from kgbuild.extract.tables.model import TableModel, TableReader, informed
from kgbuild.extract.tables.network import Network, fact_counts, tensors_of
from kgbuild.extract.tables.pairings import FEWEST_PAPERS, Pairings
from kgbuild.extract.tables.paper import parts_of
from kgbuild.link.catalog import Catalog
from kgbuild.training.tables.calibration import Judged, allow_for_averaging, calibrate, judge
from kgbuild.training.tables.corpus import Labelled, labelled_papers
from kgbuild.training.tables.fit import fit_network
from kgbuild.training.tables.legends import Label
from kgbuild.training.tables.tallying import pairs_in, tally
from kgbuild.training.tables.targets import Example, targets_of

log = logging.getLogger(__name__)

MEMBERS = 6
_FEWEST_SPARED = 100  # papers, to tell how much better the networks are together
_DAMAGED_SHARES = 1.0, 0.2  # of the SOTA? papers, in the first epoch and in the last


class _Learned(NamedTuple):
    example: Example
    pairs: Ints


def train_tables(
    tables: Path,
    sota: Path | None,
    output: Path,
    work: Path,
    epochs: int,
    seed: int,
    device: torch.device,
) -> None:
    """A finished network stays in `work`, and is not trained again."""
    labelled = labelled_papers(tables, sota)
    papers = [paper for paper in labelled if not paper.is_spared]
    log.info("table model: reading %d papers", len(papers))
    workers = min(joblib.cpu_count(only_physical_cores=True), MEMBERS, 1 + len(papers) // 100)
    parallel = joblib.Parallel(workers, backend="multiprocessing", max_nbytes=None)
    learned = zip(papers, parallel(map(joblib.delayed(_learned), papers)), strict=True)
    kept = [(paper, each) for paper, each in learned if each]
    if sum(paper.is_whole for paper, _ in kept) < MEMBERS:
        raise KgbuildError(f"{tables} has fewer than {MEMBERS} papers with labelled scores")
    tallies, bag_facts = tally([each.example for _, each in kept])
    signs, counts = np.unique(
        np.concatenate([[0], *(each.pairs for _, each in kept)]), return_counts=True
    )
    common = (counts >= FEWEST_PAPERS) | (signs == 0)
    pairings = Pairings(signs[common], counts[common])
    others = [replace(pairings, left_out=each.pairs) for _, each in kept]
    examples = [
        Example(informed(each.example.inputs, facts, its_pairings), each.example.targets)
        for (_, each), facts, its_pairings in zip(kept, bag_facts, others, strict=True)
    ]
    whole = sorted(
        (zlib.crc32(p.name.encode()), at) for at, (p, _) in enumerate(kept) if p.is_whole
    )
    folds = np.full(len(kept), -1)
    folds[[at for _, at in whole]] = np.arange(len(whole)) % MEMBERS
    run = _Run([paper for paper, _ in kept], examples, folds, others, work, epochs, seed)
    del kept, learned
    judged = run.all_members(workers if device.type == "cpu" else 1, device)
    forest = calibrate(judged, seed)
    members = [run.load(member) for member in range(MEMBERS)]
    reader = TableReader(tallies, pairings, forest)
    model = TableModel(reader, members, fact_counts(examples[0].inputs))
    calibrated_together(model, [paper for paper in labelled if paper.is_spared]).save(output)


def calibrated_together(model: TableModel, spared: list[Labelled]) -> TableModel:
    reader = model.reader
    alone: list[Judged] = []
    together: list[Judged] = []
    for at, (prepared, (inputs, targets), labels) in enumerate(
        filter(None, map(_prepared, spared))
    ):
        prepared.inputs = informed(inputs, reader.tallies.of(inputs), reader.pairings)
        batch = tensors_of(prepared.inputs, torch.device("cpu"))
        for judged, members in ((alone, [model.members[at % MEMBERS]]), (together, model.members)):
            choices = choose(members, batch)
            judged.append(judge(prepared, choices, reader.pairings, targets.labelled, labels))
    if len(together) < _FEWEST_SPARED:
        return model
    forest = allow_for_averaging(reader.forest, alone, together)
    return replace(model, reader=replace(reader, forest=forest))


def _prepared(paper: Labelled) -> tuple[Prepared, Example, list[Label | None]] | None:
    document, legends = paper.read()
    for part in parts_of(document)[:1]:
        prepared = prepare(part, Catalog.load())
        targets, labels = targets_of(prepared, legends)
        if len(targets.labelled):
            return prepared, Example(prepared.inputs, targets), labels
    return None


def _learned(paper: Labelled) -> _Learned | None:
    found = _prepared(paper)
    return found and _Learned(found[1], np.union1d(pairs_in(found[1]), _boards(found[0], found[2])))


def _boards(prepared: Prepared, labels: Sequence[Label | None]) -> Ints:
    values = (
        score.number.value for table in prepared.paper.tables for score in table.layout.scores
    )
    signs = {
        sign
        for label, value in zip(labels, values, strict=True)
        if label
        for dataset in label.dataset[:3]
        for metric in label.metric[:3]
        for sign in board_signs(dataset, label.subset[-1], metric, value)
    }
    return np.array(list(signs), dtype=np.int64)


_run: "_Run"  # forked workers share it, where the system forks


class _Run(NamedTuple):
    papers: list[Labelled]
    examples: list[Example]
    folds: np.ndarray  # which member leaves each paper out
    pairings: list[Pairings]  # for each paper, those of the others
    work: Path
    epochs: int
    seed: int

    def all_members(self, workers: int, device: torch.device) -> list[Judged]:
        if workers == 1:
            return [each for member in range(MEMBERS) for each in self.member(member, device)]
        with multiprocessing.Pool(workers, _share, [self]) as pool:
            return [each for judged in pool.map(_member, range(MEMBERS), 1) for each in judged]

    def member(self, member: int, device: torch.device) -> list[Judged]:
        """Train it, and judge what it makes of the papers that it left out."""
        if not self._file(member).exists():
            log.info("table model: network %d of %d", member + 1, MEMBERS)
            network = fit_network(self._epochs(member), self.seed + member, device)
            partial = self._file(member).with_suffix(".partial")
            save_file(network.cpu().state_dict(), partial)
            partial.replace(self._file(member))
        network = self.load(member).to(device)
        return [
            self._judge(at, choose([network], tensors_of(self.examples[at].inputs, device)))
            for at in np.flatnonzero(self.folds == member).tolist()
        ]

    def load(self, member: int) -> Network:
        network = Network(fact_counts(self.examples[0].inputs))
        network.load_state_dict(load_file(self._file(member)))
        return network.eval()

    def _file(self, member: int) -> Path:
        return self.work / f"tables-{member}.safetensors"

    def _epochs(self, member: int) -> list[list[Example]]:
        """Papers that lost their maths fade out, so that it ends on those like a user's."""
        random = np.random.default_rng(self.seed + member)
        shares = np.linspace(*_DAMAGED_SHARES, self.epochs)
        drawn = (
            np.where(self.folds < 0, random.random(len(self.folds)) < s, self.folds != member)
            for s in shares
        )
        return [[self.examples[at] for at in np.flatnonzero(each)] for each in drawn]

    def _judge(self, at: int, choices: Choices) -> Judged:
        found = _prepared(self.papers[at])
        assert found
        prepared, _, labels = found
        prepared.inputs, targets = self.examples[at]
        return judge(prepared, choices, self.pairings[at], targets.labelled, labels)


def _share(run: _Run) -> None:
    global _run
    _run = run
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)


def _member(member: int) -> list[Judged]:
    return _run.member(member, torch.device("cpu"))
