"""The table model as ingest runs it: a paper in, a legend for each of its tables out."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from kgbuild.document import Document
from kgbuild.errors import KgbuildError
from kgbuild.extract import folder as files
from kgbuild.extract.tables.choices import Choices, choose
from kgbuild.extract.tables.confidence import evidence, levelled
from kgbuild.extract.tables.geometry import Floats
from kgbuild.extract.tables.inputs import Inputs, Prepared, prepare
from kgbuild.extract.tables.meaning import facts_of, standing_by_name
from kgbuild.extract.tables.network import FLAGS, Network, tensors_of
from kgbuild.extract.tables.pairings import Pairings
from kgbuild.extract.tables.paper import parts_of, unread
from kgbuild.extract.tables.tallies import Tallies, as_dataset
from kgbuild.forest import Forest
from kgbuild.legend import Legend, Verdict
from kgbuild.link.catalog import Catalog

_BYTE = 255
_STANDING = [FLAGS.index(flag) for flag in ("own", "ablation")]


def informed(inputs: Inputs, bag_facts: Floats, pairings: Pairings) -> Inputs:
    """With what the training papers say of its words, which takes the place of the words."""
    inputs = pairings.added_to(inputs, as_dataset(bag_facts))
    return inputs._replace(bag_facts=bag_facts, signs=np.zeros(0, dtype=np.int64))


@dataclass(frozen=True)
class TableReader:
    """All of the model but its networks. It needs no GPU."""

    tallies: Tallies
    pairings: Pairings
    forest: Forest

    def prepare(self, document: Document) -> list[Prepared]:
        # Without imported entries, so that a paper's legends depend on the model alone.
        parts = [prepare(paper, Catalog.load()) for paper in parts_of(document)]
        for part in parts:
            part.inputs = informed(part.inputs, self.tallies.of(part.inputs), self.pairings)
        return parts

    def legends(
        self, document: Document, parts: list[Prepared], choices: list[Choices]
    ) -> list[Legend]:
        read = {
            legend.table_id: legend
            for part, chosen in zip(parts, choices, strict=True)
            for legend in self._legends(part, chosen)
        }
        return [
            read.get(t.table_id) or Legend(t.table_id, unread=unread(t)) for t in document.tables
        ]

    def _legends(self, part: Prepared, choices: Choices) -> Iterator[Legend]:
        facts = facts_of(part, choices)
        confidence = self.forest.of_columns(evidence(part, choices, facts, self.pairings))
        confidence = levelled(confidence, part, facts)
        chances = (
            np.column_stack([confidence, standing_by_name(part, choices)[:, _STANDING]])
            .astype(float)
            .round(3)
        )
        each = zip(facts, chances.tolist(), strict=True)
        for table in part.paper.tables:
            places = [(cell.row, cell.col, number.part) for cell, number in table.layout.scores]
            scores = [(place, *said) for place, said in zip(places, each, strict=False) if said[0]]
            yield Legend.of(
                table.layout.table.table_id,
                {place: said for place, said, _ in scores},
                [Verdict(place, *verdict) for place, _, verdict in scores],
            )


@dataclass(frozen=True)
class TableModel:
    reader: TableReader
    members: list[Network]
    fact_counts: dict[str, int]

    def choose(self, inputs: Inputs) -> Choices:
        return choose(self.members, tensors_of(inputs, self.members[0].special.device))

    def read(self, document: Document) -> list[Legend]:
        parts = self.reader.prepare(document)
        return self.reader.legends(document, parts, [self.choose(part.inputs) for part in parts])

    def save(self, folder: Path) -> None:
        tallies, pairings = self.reader.tallies, self.reader.pairings
        arrays: dict[str, Floats] = {
            "slots": tallies.slots.astype(np.uint32),
            "papers": tallies.papers.astype(np.uint16),
            "shares": np.round(np.sqrt(tallies.shares) * _BYTE).astype(np.uint8),
            "usual": tallies.usual,
            "pairs": pairings.signs.astype(np.uint32),
            "pair_papers": pairings.papers.astype(np.uint16),
        }
        for index, member in enumerate(self.members):
            for name, tensor in member.state_dict().items():
                arrays[f"{index}.{name}"] = tensor.cpu().half().numpy()
        shape = json.dumps({"members": len(self.members), "facts": self.fact_counts})
        self.reader.forest.save(folder / files.TABLE_CONFIDENCE)
        (folder / files.TABLES).write_bytes(save(arrays, metadata={"shape": shape}))

    @classmethod
    def load(cls, folder: Path | None, device: torch.device) -> Self:
        """A folder without a table model uses the packaged one."""
        folder = files.table_folder(folder)
        try:
            with safe_open(folder / files.TABLES, "numpy") as file:
                arrays = {key: file.get_tensor(key) for key in file.keys()}  # noqa: SIM118
                shape = json.loads(file.metadata()["shape"])
            members = [Network(shape["facts"]) for _ in range(shape["members"])]
            for index, member in enumerate(members):
                names = member.state_dict()
                member.load_state_dict({n: torch.from_numpy(arrays[f"{index}.{n}"]) for n in names})
                member.to(device).eval()
            shares = (arrays["shares"] / np.float32(_BYTE)) ** 2
            slots, papers = arrays["slots"].astype(np.int64), arrays["papers"].astype(np.float32)
            tallies = Tallies(slots, papers, shares, arrays["usual"])
            forest = Forest.load(folder / files.TABLE_CONFIDENCE)
            pairings = Pairings(
                *(arrays[name].astype(np.int64) for name in ("pairs", "pair_papers"))
            )
            reader = TableReader(tallies, pairings, forest)
        except (OSError, SafetensorError, KeyError, TypeError, RuntimeError) as error:
            cause = str(error).partition("\n")[0]
            raise KgbuildError(f"the table model in {folder} is damaged: {cause}") from error
        return cls(reader, members, shape["facts"])


@cache
def cpu_model(folder: Path | None) -> TableModel:
    return TableModel.load(folder, torch.device("cpu"))
