"""Where the tagger runs, and in what precision."""

from collections.abc import Sequence

import torch

from kgbuild.errors import KgbuildError
from kgbuild.extract.encoding import Encoded, halves
from kgbuild.extract.spans import Span
from kgbuild.extract.tagger import Tagger

_WORDS_A_GPU_BATCH = 200_000
_WORDS_A_PART = 20_000  # a longer paper is tagged in parts, so that a thesis needs no more memory


def choose_device(name: str) -> torch.device:
    if name not in ("auto", "cpu", "cuda"):
        raise KgbuildError(f"unknown device {name!r}: choose auto, cpu or cuda")
    if name == "cpu" or not torch.cuda.is_available():
        if name == "cuda":
            raise KgbuildError("torch finds no CUDA GPU here; use --device cpu")
        return torch.device("cpu")
    # cuDNN's attention compiles anew for every batch shape, and ours vary.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device("cuda")


def for_inference(tagger: Tagger, device: torch.device) -> Tagger:
    """The encoder in bf16 where the hardware has it: three times as fast, and slower elsewhere."""
    if device.type == "cuda":
        has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has_bf16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    torch.nn.Module.to(tagger.encoder, torch.bfloat16 if has_bf16 else torch.float32)
    return tagger.to(device).eval()


def tag_papers(tagger: Tagger, papers: Sequence[Encoded]) -> list[list[Span]]:
    """On a CPU each paper goes alone, so that its output never depends on its neighbours."""
    sizes = [len(paper.lemma) for paper in papers]
    if len(papers) <= 1:
        return [_tag_in_parts(tagger, paper) for paper in papers]
    if (
        tagger.device.type == "cuda"
        and sum(sizes) <= _WORDS_A_GPU_BATCH
        and max(sizes) <= _WORDS_A_PART
    ):
        try:
            return tagger.tag(papers)
        except torch.OutOfMemoryError:
            pass  # halve the batch, once the failed pass has let go of its memory
    half = len(papers) // 2
    return tag_papers(tagger, papers[:half]) + tag_papers(tagger, papers[half:])


def _tag_in_parts(tagger: Tagger, paper: Encoded) -> list[Span]:
    if len(paper.lemma) <= _WORDS_A_PART:
        return tagger.tag([paper])[0]
    head, tail = halves(paper)
    return _tag_in_parts(tagger, head) + [
        span._replace(first=span.first + len(head.lemma), stop=span.stop + len(head.lemma))
        for span in _tag_in_parts(tagger, tail)
    ]
