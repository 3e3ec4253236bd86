"""From a paper's tagged mentions to its entities and relations. This half needs no torch."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import msgspec

from kgbuild.extract import folder as files
from kgbuild.extract.coreference import Cluster, find_clusters, find_forms
from kgbuild.extract.priors import Priors
from kgbuild.extract.relations import by_type, join_pairs, relation_features
from kgbuild.extract.salience import choose_salient, contenders, rate
from kgbuild.extract.spans import Span
from kgbuild.extract.words import Words
from kgbuild.extraction import ENTITY_TYPES, Entity, Extraction, Mention, Relation
from kgbuild.forest import Forest
from kgbuild.lexicon import Lexicon


@dataclass(frozen=True)
class Analysis:
    """Clusters are referred to by their index, and their mentions count in `words`."""

    words: Words
    clusters: list[Cluster]
    salience: list[float]
    salient: list[int]
    relations: list[Relation]

    def extraction(self) -> Extraction:
        """A mention in the title or a heading informs its entity, but has no place in a section."""
        words, salient, mentions = self.words, set(self.salient), []
        passages, starts, ends = words.passage.tolist(), words.start.tolist(), words.end.tolist()
        for index, cluster in enumerate(self.clusters):
            for first, stop, *_ in cluster.spans:
                body = len(words.passages[passages[first]].heading) + 1
                if starts[first] >= body:
                    place = passages[first], starts[first] - body, ends[stop - 1] - body
                    mentions.append(Mention(*place, index))
        entities = [
            Entity(ENTITY_TYPES[cluster.type], cluster.names, round(chance, 3), index in salient)
            for index, (cluster, chance) in enumerate(
                zip(self.clusters, self.salience, strict=True)
            )
        ]
        mentions.sort(key=lambda mention: (mention.section, mention.start))
        return Extraction(mentions, entities, self.relations)


@dataclass(frozen=True)
class Heads:
    coreference: Forest
    names: Lexicon
    salience: Forest
    relations: Forest
    priors: Priors

    def analyse(self, words: Words, spans: Sequence[Span]) -> Analysis:
        if not spans:
            return Analysis(words, [], [], [], [])
        clusters = find_clusters(find_forms(words, spans), self.coreference)
        salience = self.rate(words, clusters)
        salient = choose_salient(clusters, salience)
        candidates = by_type(clusters, salient)
        pairs = relation_features(words, clusters, candidates, self.priors)
        chances = self.relations.probabilities(list(pairs.values())).tolist()
        relations = join_pairs(candidates, salience, dict(zip(pairs, chances, strict=True)))
        return Analysis(words, clusters, salience, salient, relations)

    def rate(self, words: Words, clusters: Sequence[Cluster]) -> list[float]:
        """Each cluster's chance of being salient."""
        found = contenders(words, clusters, self.priors)
        return rate(found, len(clusters), self.names, self.salience)

    def save(self, folder: Path) -> None:
        self.coreference.save(folder / files.COREFERENCE)
        self.names.save(folder / files.NAMES)
        self.salience.save(folder / files.SALIENCE)
        self.relations.save(folder / files.RELATIONS)
        (folder / files.PRIORS).write_bytes(msgspec.json.encode(self.priors, order="sorted"))

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls(
            Forest.load(folder / files.COREFERENCE),
            Lexicon.load(folder / files.NAMES),
            Forest.load(folder / files.SALIENCE),
            Forest.load(folder / files.RELATIONS),
            msgspec.json.decode((folder / files.PRIORS).read_bytes(), type=Priors),
        )
