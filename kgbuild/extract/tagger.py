"""The network: an encoder over each window, a layer over the whole paper, and a CRF."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, cast

import numpy as np
import torch
from torch import Tensor, nn

from kgbuild.extract import crf
from kgbuild.extract.encoding import POSITIONS, SHAPES, Encoded, PieceEncoder, join, places_within
from kgbuild.extract.spans import Span

if TYPE_CHECKING:
    from transformers import PreTrainedModel

_WIDTH = 192
_COUNT_STEPS = 12
# Small passes stay in a CPU's cache; a GPU wants large ones.
_WINDOWS_A_PASS = {"cpu": 8, "cuda": 512}


class Tagger(nn.Module):
    def __init__(self, encoder: "PreTrainedModel", pieces: PieceEncoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.pieces = pieces
        self.shape = nn.Embedding(SHAPES, self.embeddings.embedding_dim)
        self.narrow = nn.Linear(encoder.config.hidden_size, _WIDTH)
        self.position = nn.Embedding(POSITIONS, _WIDTH)
        self.count = nn.Embedding(_COUNT_STEPS, _WIDTH)
        self.mix = nn.Linear(3 * _WIDTH, _WIDTH)
        self.output = nn.Linear(_WIDTH, crf.TAGS + 1)
        self.dropout = nn.Dropout(0.1)
        self.crf = crf.Crf()
        for embedding in (self.shape, self.position, self.count):
            nn.init.zeros_(embedding.weight)

    @property
    def device(self) -> torch.device:
        return self.output.weight.device

    @property
    def embeddings(self) -> nn.Embedding:
        return cast(nn.Embedding, self.encoder.get_input_embeddings())

    def tensor(self, indexes: np.ndarray) -> Tensor:
        return torch.from_numpy(indexes.astype(np.int64)).to(self.device, non_blocking=True)

    def encode(self, batch: Encoded, window: np.ndarray, place: np.ndarray) -> Tensor:
        """The encoder's vector for the piece at each given place of each given window."""
        lengths = batch.window_pieces
        starts = np.cumsum(lengths) - lengths
        by_length = np.argsort(lengths, kind="stable")
        size = _WINDOWS_A_PASS[self.device.type]
        outputs, output_starts, filled = [], np.empty(len(lengths), dtype=np.int64), 0
        for chosen in np.split(by_length, range(size, len(lengths), size)):
            columns = np.arange(-(-lengths[chosen].max() // 8) * 8)  # few distinct shapes
            present = columns < lengths[chosen, None]
            index = (starts[chosen, None] + columns) * present
            vectors = self.embeddings(self.tensor(batch.piece[index]))
            vectors = vectors + self.shape(self.tensor(batch.shape[index])).to(vectors.dtype)
            hidden = self.encoder(inputs_embeds=vectors, attention_mask=self.tensor(present))[0]
            outputs.append(hidden.flatten(0, 1))
            output_starts[chosen] = filled + np.arange(len(chosen)) * len(columns)
            filled += index.size
        return torch.cat(outputs).index_select(0, self.tensor(output_starts[window] + place))

    def forward(self, batch: Encoded) -> tuple[Tensor, Tensor]:
        """Log-probabilities of tags, (words, tags), and log-odds of salience, (words,)."""
        hidden = self.encode(batch, _runs(batch.window_words), batch.first_piece)
        local = self.narrow(self.dropout(hidden).float()) + self.position(
            self.tensor(batch.position)
        )
        # A word also sees its other uses in the paper, how many they are, and the paper as a whole.
        uses = np.bincount(batch.lemma)[batch.lemma]
        count = np.minimum(1.5 * np.log2(uses), _COUNT_STEPS - 1)
        context = [self._means(local, group) for group in (batch.lemma, _runs(batch.paper_words))]
        mixed = self.mix(torch.cat([local, *context], dim=1)) + self.count(self.tensor(count))
        output = self.output(self.dropout(local + nn.functional.gelu(mixed))).float()
        return output[:, :-1].log_softmax(dim=1), output[:, -1]

    def _means(self, vectors: Tensor, group: np.ndarray) -> Tensor:
        """Each vector replaced by the mean of its group."""
        sizes = self.tensor(np.maximum(np.bincount(group), 1))
        index = self.tensor(group)
        sums = vectors.new_zeros(len(sizes), _WIDTH).index_add(0, index, vectors)
        return (sums / sizes[:, None]).index_select(0, index)

    def windowed(self, batch: Encoded, scores: Tensor) -> tuple[Tensor, Tensor]:
        """Tag scores padded for the CRF, and each word's flat position among them."""
        windows, width = len(batch.window_words), int(batch.window_words.max()) + 1
        slots = self.tensor(_runs(batch.window_words) * width + places_within(batch.window_words))
        continuing = self.crf.forbidden[crf.OUTSIDE]
        crosses_sentences = self.tensor(batch.starts_sentence).bool()[:, None] & continuing
        padded = scores.new_full((windows * width, crf.TAGS), crf.IMPOSSIBLE)
        padded[:, crf.OUTSIDE] = 0
        padded = padded.index_copy(0, slots, scores.masked_fill(crosses_sentences, crf.IMPOSSIBLE))
        return padded.view(windows, width, crf.TAGS), slots

    @torch.inference_mode()
    def tag(self, papers: Sequence[Encoded]) -> list[list[Span]]:
        """The mentions of each paper, in reading order."""
        batch = join(papers)
        scores, salience = self(batch)
        padded, slots = self.windowed(batch, scores)
        tags = self.crf.decode(padded).flatten()[slots]
        certainty = scores.gather(1, tags[:, None])[:, 0].exp()
        bounds = np.cumsum(batch.paper_words)[:-1]
        columns = (np.split(column.cpu().numpy(), bounds) for column in (tags, certainty, salience))
        return [_spans(*paper) for paper in zip(*columns, strict=True)]


def _runs(lengths: np.ndarray) -> np.ndarray:
    """For consecutive runs of these lengths, each item's run: 0 0 0 1 1 ..."""
    return np.repeat(np.arange(len(lengths)), lengths)


def _spans(tags: np.ndarray, certainty: np.ndarray, salience: np.ndarray) -> list[Span]:
    kind, part = np.divmod(tags - 1, 4)
    tagged = tags != crf.OUTSIDE
    firsts = np.flatnonzero(tagged & np.isin(part, (crf.BEGIN, crf.UNIT)))
    stops = np.flatnonzero(tagged & np.isin(part, (crf.LAST, crf.UNIT))) + 1

    def means(values: np.ndarray) -> np.ndarray:
        totals = np.append(0, np.cumsum(values, dtype=np.float64))
        return np.asarray((totals[stops] - totals[firsts]) / (stops - firsts))

    columns = firsts, stops, kind[firsts], means(certainty), 1 / (1 + np.exp(-means(salience)))
    return [Span(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]
