"""A linear-chain CRF over BIOUL tags.

Scores are (windows, words, tags). A window starts after an outside tag and is padded with at
least one position where only the outside tag is possible, so nothing here needs a mask.
"""

import torch
from torch import Tensor, nn

from kgbuild.extraction import ENTITY_TYPES

OUTSIDE = 0
BEGIN, INSIDE, LAST, UNIT = range(4)
TAGS = 1 + 4 * len(ENTITY_TYPES)
IMPOSSIBLE = -1e4


def tag_of(type_index: int, part: int) -> int:
    return 1 + 4 * type_index + part


CONTINUING = [tag_of(kind, part) for kind in range(len(ENTITY_TYPES)) for part in (INSIDE, LAST)]


def _forbidden_steps() -> Tensor:
    forbidden = torch.zeros(TAGS, TAGS, dtype=torch.bool)
    forbidden[:, CONTINUING] = True
    for kind in range(len(ENTITY_TYPES)):
        for part in (BEGIN, INSIDE):
            forbidden[tag_of(kind, part)] = True
            forbidden[tag_of(kind, part), [tag_of(kind, INSIDE), tag_of(kind, LAST)]] = False
    return forbidden


class Crf(nn.Module):
    forbidden: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.steps = nn.Parameter(torch.zeros(TAGS, TAGS))  # from, to
        self.register_buffer("forbidden", _forbidden_steps(), persistent=False)

    def _steps(self) -> Tensor:
        return self.steps.float().masked_fill(self.forbidden, IMPOSSIBLE)

    def loss(self, scores: Tensor, tags: Tensor) -> Tensor:
        """The summed negative log-likelihood of `tags`."""
        steps = self._steps()
        previous = nn.functional.pad(tags[:, :-1], (1, 0), value=OUTSIDE)
        taken = torch.zeros(TAGS * TAGS, device=tags.device)
        taken.index_add_(
            0, (previous * TAGS + tags).flatten(), torch.ones_like(scores[..., 0]).flatten()
        )
        gold = scores.gather(2, tags[..., None]).sum() + (taken * steps.flatten()).sum()

        # Multiplying neighbours in pairs takes log(words) steps; the usual loop takes one a word.
        products = steps.double().exp() * scores.double().exp()[:, :, None, :]
        log_scale = scores.new_zeros(())
        while (length := products.shape[1]) > 1:
            paired = products[:, 0 : length - 1 : 2] @ products[:, 1::2]
            scale = paired.detach().amax(dim=(2, 3), keepdim=True)
            log_scale = log_scale + scale.log().sum()
            products = torch.cat([paired / scale, products[:, length - length % 2 :]], dim=1)
        return (products[:, 0, OUTSIDE, OUTSIDE].log().sum() + log_scale - gold).float()

    def decode(self, scores: Tensor) -> Tensor:
        """The best tags, (windows, words)."""
        steps = self._steps().T.contiguous()  # to, from
        best = steps[:, OUTSIDE] + scores[:, 0]
        origins = []
        for at_word in scores.unbind(1)[1:]:
            reached, origin = (best[:, None, :] + steps).max(dim=2)
            best = reached + at_word
            origins.append(origin)
        path = [best.argmax(dim=1, keepdim=True)]
        for origin in reversed(origins):
            path.append(origin.gather(1, path[-1]))
        return torch.cat(path[::-1], dim=1)
