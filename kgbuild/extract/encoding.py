"""Words as the encoder's word pieces, in windows of whole sentences from one section."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from kgbuild.extract.words import Indexes, Words

WINDOW = 126  # pieces; short windows keep attention cheap, and the document layer sees the rest
PIECES_A_WORD = 8
POSITIONS = 16
_CASES = 6
SHAPES = 1 + 2 * _CASES  # 0 is for special pieces; each case in a body and in a heading
_REMEMBERED_WORDS = 30_000


class Encoded(NamedTuple):
    """One or more papers. Each window's pieces stand between the encoder's two special ones."""

    piece: Indexes  # (pieces,)
    shape: Indexes  # (pieces,) letter case, which an uncased encoder would lose
    window_pieces: Indexes  # (windows,) how many
    window_words: Indexes  # (windows,) how many
    first_piece: Indexes  # (words,) counted from the start of the word's window
    starts_sentence: Indexes  # (words,)
    position: Indexes  # (words,) which part of the paper
    lemma: Indexes  # (words,) equal for words of one paper that differ only in case
    paper_words: Indexes  # (papers,) how many


def join(papers: Sequence[Encoded]) -> Encoded:
    batch = Encoded(*(np.concatenate(arrays) for arrays in zip(*papers, strict=True)))
    first_words = np.cumsum(batch.paper_words) - batch.paper_words
    return batch._replace(lemma=batch.lemma + np.repeat(first_words, batch.paper_words))


def halves(paper: Encoded) -> tuple[Encoded, Encoded]:
    """One paper as two, cut between windows."""
    windows = len(paper.window_words) // 2
    pieces, words = paper.window_pieces[:windows].sum(), paper.window_words[:windows].sum()
    sizes = np.array([words, len(paper.lemma) - words], dtype=np.int32)
    cuts = pieces, pieces, windows, windows, words, words, words, words, 1
    parts = [np.split(array, [cut]) for array, cut in zip((*paper[:-1], sizes), cuts, strict=True)]
    return Encoded(*(part[0] for part in parts)), Encoded(*(part[1] for part in parts))


def places_within(lengths: Indexes) -> Indexes:
    """For consecutive runs of these lengths, each item's place in its run: 0 1 2 0 1 ..."""
    starts = np.cumsum(lengths) - lengths
    return (np.arange(lengths.sum()) - np.repeat(starts, lengths)).astype(np.int32)


class PieceEncoder:
    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self.tokenizer = tokenizer
        self._opening, *_, self._closing = tokenizer.encode("a").ids
        self._known: dict[str, list[int]] = {}

    def encode(self, words: Words) -> Encoded:
        """`words` must not be empty."""
        spelled = self._pieces(words.spellings)
        spelled_lengths = np.array([len(pieces) for pieces in spelled], dtype=np.int32)
        spelled_starts = np.cumsum(spelled_lengths) - spelled_lengths
        lengths = spelled_lengths[words.spelling]
        places = np.repeat(spelled_starts[words.spelling], lengths) + places_within(lengths)
        pieces = np.array([piece for pieces in spelled for piece in pieces])[places]
        cases = np.array([_case(spelling) for spelling in words.spellings])
        shapes = np.repeat(1 + cases[words.spelling] + _CASES * words.in_heading, lengths)

        word_starts = np.append(0, np.cumsum(lengths))
        starts_sentence = np.diff(words.sentence, prepend=-1) > 0
        word_bounds = _window_bounds(word_starts, starts_sentence, words.passage)
        piece_bounds = word_starts[word_bounds]
        window_words = np.diff(word_bounds)
        special_places = np.repeat(piece_bounds, 2)[1:-1]
        specials = np.tile([self._opening, self._closing], len(window_words))

        lemmas: dict[str, int] = {}
        lemma = np.array([lemmas.setdefault(word.lower(), len(lemmas)) for word in words.spellings])
        arrays = (
            np.insert(pieces, special_places, specials),
            np.insert(shapes, special_places, 0),
            np.diff(piece_bounds) + 2,
            window_words,
            word_starts[:-1] - np.repeat(piece_bounds[:-1], window_words) + 1,
            starts_sentence,
            (words.passage > 0) * (1 + np.arange(len(words)) * (POSITIONS - 1) // len(words)),
            lemma[words.spelling],
            [len(words)],
        )
        return Encoded(*(np.asarray(array, dtype=np.int32) for array in arrays))

    def _pieces(self, spellings: list[str]) -> list[list[int]]:
        if len(self._known) > _REMEMBERED_WORDS:
            self._known.clear()
        for word in spellings:
            if word not in self._known:
                # Byte-level vocabularies mark the start of a word with a space.
                pieces = self.tokenizer.encode(f" {word}", add_special_tokens=False).ids
                self._known[word] = pieces[:PIECES_A_WORD] or [self._closing]
        return [self._known[word] for word in spellings]


def _case(word: str) -> int:
    if not word.isalpha():
        return 4 if any(letter.isalpha() for letter in word) else 5
    return 0 if word.islower() else 1 if word.istitle() else 2 if word.isupper() else 3


def _window_bounds(
    word_starts: np.ndarray, starts_sentence: np.ndarray, passage: Indexes
) -> Indexes:
    """The first word of each window, then the number of words."""
    count = len(passage)
    sentence_starts = np.append(np.flatnonzero(starts_sentence), count)
    bounds = [0]
    while (first := bounds[-1]) < count:
        fits = np.searchsorted(word_starts, word_starts[first] + WINDOW, side="right") - 1
        stop = min(fits, np.searchsorted(passage, passage[first], side="right"))
        whole = sentence_starts[np.searchsorted(sentence_starts, stop, side="right") - 1]
        bounds.append(int(whole if whole > first else stop))  # only an overlong sentence is cut
    return np.array(bounds, dtype=np.int32)
