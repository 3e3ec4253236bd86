"""What a tagger learns from: masked words, then tags and salience."""

import logging
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from kgbuild.errors import KgbuildError
from kgbuild.extract import crf
from kgbuild.extract.encoding import Encoded, PieceEncoder, join, places_within
from kgbuild.extract.spans import UNKNOWN, Span
from kgbuild.extract.tagger import Tagger
from kgbuild.training.loop import mixed_precision

log = logging.getLogger(__name__)

_MASKED_SHARE = 0.2


def new_tagger(name: str, layers: int = 0) -> Tagger:
    """A tagger on a Hugging Face encoder, cut to its first `layers` layers unless that is 0."""
    try:
        config = AutoConfig.from_pretrained(name)
        config.num_hidden_layers = min(layers or config.num_hidden_layers, config.num_hidden_layers)
        encoder, loaded = AutoModel.from_pretrained(
            name, config=config, dtype=torch.float32, output_loading_info=True
        )
        tokenizer = AutoTokenizer.from_pretrained(name)
    except Exception as error:  # tokenizers raises nothing narrower
        cause = str(error).partition("\n")[0]
        raise KgbuildError(f"cannot load the encoder {name!r}: {cause}") from error
    # A folder without a tokenizer's files yields one that knows only its special pieces.
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise KgbuildError(f"the encoder {name!r} has no tokenizer")
    if config.is_encoder_decoder or tokenizer.num_special_tokens_to_add() != 2:
        raise KgbuildError(f"{name!r} is not an encoder of BERT's kind")
    if missing := [key for key in loaded["missing_keys"] if "pooler" not in key]:
        log.warning("%s lacks %d of its weights, which start at random", name, len(missing))
    encoder.config.mask_token_id = tokenizer.mask_token_id
    return Tagger(encoder, PieceEncoder(tokenizer.backend_tokenizer))


def check_teacher(name: str) -> None:
    if new_tagger(name).encoder.config.mask_token_id is None:
        raise KgbuildError(f"the teacher {name!r} has no mask token, and it learns by masked words")


class Example(NamedTuple):
    encoded: Encoded
    tags: np.ndarray  # (words,)
    salience: np.ndarray  # (words,) 0, 1 or UNKNOWN


def example(encoded: Encoded, spans: Sequence[Span]) -> Example:
    """Spans that overlap an earlier one or cross a sentence or window are left out."""
    tags = np.zeros(len(encoded.lemma), dtype=np.int8)
    salience = np.full(len(tags), UNKNOWN, dtype=np.int8)
    segment = np.cumsum(encoded.starts_sentence | (encoded.first_piece == 1)).tolist()
    free = 0
    for first, stop, kind, _, salient in spans:
        if first >= free and segment[first] == segment[stop - 1]:
            tags[first:stop] = crf.tag_of(kind, crf.INSIDE)
            tags[first] = crf.tag_of(kind, crf.BEGIN)
            tags[stop - 1] = crf.tag_of(kind, crf.LAST if stop - first > 1 else crf.UNIT)
            salience[first:stop] = salient
            free = stop
    return Example(encoded, tags, salience)


def tagging_loss(tagger: Tagger, examples: Sequence[Example]) -> Tensor:
    batch = join([item.encoded for item in examples])
    with mixed_precision(tagger.device):
        scores, salience = tagger(batch)
    padded, slots = tagger.windowed(batch, scores)
    tags = slots.new_full((padded.shape[0] * padded.shape[1],), crf.OUTSIDE)
    tags[slots] = tagger.tensor(np.concatenate([item.tags for item in examples]))
    salient = tagger.tensor(np.concatenate([item.salience for item in examples])).float()
    salience_loss = nn.functional.binary_cross_entropy_with_logits(
        salience, salient.clamp(min=0), weight=(salient != UNKNOWN).float(), reduction="sum"
    )
    tag_loss = tagger.crf.loss(padded, tags.view(padded.shape[:2]))
    return (tag_loss + salience_loss) / len(slots)


class WordGuesser(nn.Module):
    """Adapts a general encoder to the language of papers, by guessing hidden word pieces."""

    def __init__(self, tagger: Tagger) -> None:
        super().__init__()
        self.tagger = tagger
        pieces, width = tagger.embeddings.weight.shape
        hidden = tagger.encoder.config.hidden_size
        self.head = nn.Sequential(nn.Linear(hidden, width), nn.GELU(), nn.LayerNorm(width))
        self.bias = nn.Parameter(torch.zeros(pieces))
        self.to(tagger.device)

    def loss(self, papers: Sequence[Encoded]) -> Tensor:
        tagger, batch = self.tagger, join(papers)
        draws = torch.rand(len(batch.piece)).numpy()
        asked = (draws < _MASKED_SHARE) & (batch.shape > 0)
        hidden = asked & (draws < 0.9 * _MASKED_SHARE)  # the rest are asked in plain sight
        masked = batch._replace(
            piece=np.where(hidden, tagger.encoder.config.mask_token_id, batch.piece),
            shape=np.where(asked, 0, batch.shape),
        )
        window = np.repeat(np.arange(len(batch.window_pieces)), batch.window_pieces)
        with mixed_precision(tagger.device):
            vectors = tagger.encode(
                masked, window[asked], places_within(batch.window_pieces)[asked]
            )
            guesses = nn.functional.linear(self.head(vectors), tagger.embeddings.weight, self.bias)
            return nn.functional.cross_entropy(guesses, tagger.tensor(batch.piece[asked]))
