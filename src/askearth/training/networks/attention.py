"""Transformer blocks (equations 1 to 3 of EarthVQANet), and pooling by attention."""

import torch
from torch import Tensor, nn

_HIDDEN = -1e4


def positions(length: int, width: int) -> Tensor:
    """Sinusoids, as length x width."""
    angles = torch.arange(length)[:, None] / 10_000 ** (torch.arange(0, width, 2) / width)
    return torch.stack([angles.sin(), angles.cos()], 2).flatten(1)


def hide_unless(present: Tensor) -> Tensor:
    """What to add to attention scores so that only `present` tokens are attended to."""
    return (1 - present.float()) * _HIDDEN


class Block(nn.Module):
    """Multi-head attention and a feed-forward network, each after a layer normalisation."""

    def __init__(self, width: int, heads: int, hidden: int, dropout: float) -> None:
        super().__init__()
        self.heads = heads
        self.norm, self.other_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.query, self.key, self.value, self.join = (nn.Linear(width, width) for _ in range(4))
        self.dropout = nn.Dropout(dropout)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(width), nn.Linear(width, hidden), nn.GELU(), nn.Linear(hidden, width)
        )

    def _split(self, tokens: Tensor) -> Tensor:
        return tokens.unflatten(2, (self.heads, -1)).transpose(1, 2)

    def forward(self, tokens: Tensor, others: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """`tokens` after attending to `others`, and the attention of each head."""
        others = self.other_norm(others)
        query = self._split(self.query(self.norm(tokens)))
        key, value = self._split(self.key(others)), self._split(self.value(others))
        scores = query @ key.transpose(2, 3) * query.shape[3] ** -0.5
        attention = (scores + hidden[:, None, None]).softmax(3)
        tokens = tokens + self.dropout(self.join((attention @ value).transpose(1, 2).flatten(2)))
        return tokens + self.dropout(self.feed_forward(tokens)), attention


class Pool(nn.Module):
    """A stream's tokens as one vector, and the weight of each in it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.score = nn.Sequential(nn.Linear(width, width), nn.ReLU(), nn.Linear(width, 1))
        self.project = nn.Linear(width, width)

    def forward(self, tokens: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
        weights = (self.score(tokens).transpose(1, 2) + hidden[:, None]).softmax(2)
        return self.project((weights @ tokens)[:, 0]), weights
