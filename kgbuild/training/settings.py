"""The choices of a training run. The defaults make the packaged model."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Settings:
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    layers: int = 2  # of the encoder's first ones; 0 keeps them all
    teacher: str = "FacebookAI/roberta-base"  # empty for the dictionary's labels alone
    weak_epochs: float = 3
    epochs: float = 2
    papers: int | None = None  # of the SOTA? corpus; None for all
    table_epochs: int = 9
    rankers: bool = True
    seed: int = 0
