"""A tagger on disk. Matrices are stored as 8-bit rows, a quarter of their size."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save
from tokenizers import Tokenizer
from transformers import AutoConfig, AutoModel

from kgbuild.extract.encoding import PieceEncoder
from kgbuild.extract.folder import CONFIG, TAGGER, TOKENIZER
from kgbuild.extract.tagger import Tagger

_SCALE = ".scale"
_LARGE = 100_000  # numbers; smaller tensors keep full precision


def save_tagger(tagger: Tagger, folder: Path) -> None:
    tensors = {}
    for name, tensor in tagger.state_dict().items():
        tensor = tensor.cpu()
        if tensor.dim() == 2 and tensor.numel() > _LARGE:
            scale = tensor.abs().amax(dim=1, keepdim=True).clamp(min=1e-8) / 127
            tensors[name + _SCALE] = scale
            tensor = (tensor / scale).round().to(torch.int8)
        tensors[name] = tensor.contiguous()
    folder.mkdir(parents=True, exist_ok=True)
    tagger.encoder.config.to_json_file(folder / CONFIG)
    tagger.pieces.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    # Last and at once: training takes this file as the sign of a finished stage.
    partial = folder / f"{TAGGER}.partial"
    partial.write_bytes(save(tensors))  # save_file makes a file that only its owner may read
    partial.replace(folder / TAGGER)


def load_tagger(folder: Path) -> Tagger:
    config = AutoConfig.from_pretrained(folder, local_files_only=True, trust_remote_code=False)
    encoder = AutoModel.from_config(config, trust_remote_code=False)  # type: ignore[no-untyped-call]
    tagger = Tagger(encoder, PieceEncoder(Tokenizer.from_file(str(folder / TOKENIZER))))
    tensors = load_file(folder / TAGGER)
    for name in [name for name in tensors if name.endswith(_SCALE)]:
        matrix = name.removesuffix(_SCALE)
        tensors[matrix] = tensors[matrix] * tensors.pop(name)
    tagger.load_state_dict(tensors, assign=True)
    return tagger.eval()
