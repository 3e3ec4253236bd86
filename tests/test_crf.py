from itertools import product

import pytest
import torch

from kgbuild.extract import crf


@pytest.mark.parametrize("words", [1, 2, 3])
def test_loss_and_decoding_agree_with_trying_every_path(words):
    torch.manual_seed(words)
    layer = crf.Crf()
    torch.nn.init.normal_(layer.steps)
    padding = torch.full((1, crf.TAGS), crf.IMPOSSIBLE).index_fill(1, torch.tensor(crf.OUTSIDE), 0)
    scores = torch.cat([3 * torch.randn(words, crf.TAGS), padding])

    paths = torch.tensor([(*tags, crf.OUTSIDE) for tags in product(range(crf.TAGS), repeat=words)])
    before = torch.nn.functional.pad(paths[:, :-1], (1, 0), value=crf.OUTSIDE)
    totals = (scores[torch.arange(words + 1), paths] + layer.steps[before, paths]).sum(dim=1)
    totals = totals.masked_fill(layer.forbidden[before, paths].any(dim=1), -torch.inf)
    best = paths[totals.argmax()]

    assert layer.decode(scores[None])[0].tolist() == best.tolist()
    expected = totals.logsumexp(dim=0) - totals.max()
    assert layer.loss(scores[None], best[None]).item() == pytest.approx(expected.item(), abs=1e-4)
