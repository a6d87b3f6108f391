"""The network: a recurrent reader of the words, and a scorer of each pair of nodes."""

import torch
from torch import Tensor, nn

from graphmem.extraction.text.learned.features import DISTANCES, FLAGS, KINDS
from graphmem.extraction.text.learned.scene import RELATIONS

_WORD, _NODE, _PAIR, _HEADS = 192, 128, 192, 4
_ANSWERS = 1 + len(KINDS)


class Bag(nn.Module):
    """The sum of the vectors of some signs, a share of which training hides."""

    def __init__(self, signs: int, width: int, hidden: float) -> None:
        super().__init__()
        self.vectors = nn.Embedding(signs + 1, width, padding_idx=0)
        nn.init.normal_(self.vectors.weight[1:], std=0.1)
        self.hidden = hidden

    def forward(self, signs: Tensor) -> Tensor:
        if self.training:
            signs = signs * (torch.rand(signs.shape) > self.hidden)
            rows = nn.functional.embedding_bag(
                signs.flatten(0, -2), self.vectors.weight, mode="sum", padding_idx=0
            )
            return rows.unflatten(0, signs.shape[:-1])
        return self.vectors(signs).sum(dim=-2)


class Network(nn.Module):
    """Every tensor has the batch first. The scenes of a batch have the same number of words."""

    def __init__(self, signs: int, width: int, dropout: float = 0.3) -> None:
        super().__init__()
        self.dropout = dropout
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.signs = Bag(signs, 64, 0.1)
        self.word = nn.Linear(width, _WORD)
        self.reader = nn.LSTM(
            _WORD + 64, _WORD // 2, 2, batch_first=True, bidirectional=True, dropout=dropout
        )
        self.node = nn.Linear(4 * _WORD + 64, _NODE)
        self.ends = nn.Linear(_NODE, 2 * _PAIR)
        self.keys = nn.Linear(_WORD, (_HEADS + 1) * 32)
        self.values = nn.Linear(_WORD, _HEADS * 32)
        self.queries = nn.Linear(_NODE, 2 * (_HEADS + 1) * 32)
        self.nearness = nn.Embedding(DISTANCES, 2 * (_HEADS + 1))
        nn.init.zeros_(self.nearness.weight)
        self.gap = nn.Embedding(DISTANCES, 32)
        self.pair = nn.Linear(_HEADS * 32 + 64 + 64 + 64, _PAIR)
        self.deeper = nn.Linear(_PAIR, _PAIR)
        self.kinds = nn.Linear(_PAIR, len(RELATIONS) + len(KINDS) + len(RELATIONS) * _ANSWERS)
        nn.init.constant_(self.kinds.bias[: len(RELATIONS)], -6)
        self.gates = nn.Linear(_PAIR, len(FLAGS) * _ANSWERS)
        self.by_relation = nn.Parameter(torch.zeros(len(RELATIONS), len(FLAGS), _ANSWERS))
        self.undated = nn.Linear(_PAIR, 1)

    def forward(
        self,
        vectors: Tensor,
        words: Tensor,
        nodes: Tensor,
        pairs: Tensor,
        marks: Tensor,
        distances: Tensor,
        edges: Tensor,
        ends: Tensor,
        dated: Tensor,
        flags: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """The logits of `Scores`. The arguments are those of `Features`."""
        meaning = nn.functional.gelu(self.word(self.drop((vectors - self.mean) / self.spread)))
        if self.training:
            meaning = meaning * (torch.rand(*meaning.shape[:2], 1) > 0.15) / 0.85
        states = self.drop(
            self.reader(torch.cat([self.drop(meaning), self.signs(words)], -1))[0] + meaning * 0.5
        )
        things = self._nodes(states, nodes, marks, edges)
        subject, object = ends[..., 0], ends[..., 1]

        keys = self.keys(states).unflatten(-1, (_HEADS + 1, 32))
        queries = self.queries(things).unflatten(-1, (2, _HEADS + 1, 32))
        looks = torch.einsum("bnehd,bwhd->bnehw", queries, keys) / 32**0.5
        looks = looks + 3 * self.nearness(distances).unflatten(-1, (2, _HEADS + 1)).permute(0, 1, 3, 4, 2)
        looks = _pick(looks[:, :, 0], subject) + _pick(looks[:, :, 1], object)
        values = self.values(states).unflatten(-1, (_HEADS, 32))
        seen = torch.einsum("bphw,bwhd->bphd", looks[:, :, :_HEADS].softmax(-1), values).flatten(2)

        mentioned = marks.flatten(2).amax(-1).long()
        gaps = [
            self.gap(
                _pick(distances, one).gather(2, _pick(edges, other)[..., :1])[..., 0]
                * _pick(mentioned, other)
            )
            for one, other in ((subject, object), (object, subject))
        ]
        as_subject, as_object = self.ends(things).chunk(2, -1)
        as_subject, as_object = _pick(as_subject, subject), _pick(as_object, object)
        both = as_subject[..., :64] * as_object[..., :64]
        state = self.pair(torch.cat([seen, self.signs(pairs), *gaps, both], -1)) + as_subject + as_object
        state = nn.functional.gelu(state)
        state = state + nn.functional.gelu(self.deeper(state))
        times = torch.cat([looks[:, :, _HEADS] + (dated[:, None] - 1) * 1e4, self.undated(state)], -1)
        return self._kinds(state, flags), times

    def drop(self, rows: Tensor) -> Tensor:
        """Hide the same dimensions in all of a scene's rows."""
        return (
            rows * nn.functional.dropout(torch.ones_like(rows[:, :1]), self.dropout)
            if self.training
            else rows
        )

    def _nodes(self, states: Tensor, signs: Tensor, marks: Tensor, edges: Tensor) -> Tensor:
        shares = marks / marks.sum(-1, keepdim=True).clamp(min=1)
        means = torch.einsum("bnmw,bwd->bnmd", shares, states).flatten(2)
        mentioned = marks.flatten(2).amax(-1, keepdim=True)
        bounds = [_pick(states, edges[..., side]) * mentioned for side in (0, 1)]
        return self.drop(nn.functional.gelu(self.node(torch.cat([means, *bounds, self.signs(signs)], -1))))

    def _kinds(self, state: Tensor, flags: Tensor) -> Tensor:
        """Which relation and which kind are scored apart as well as together, so that rare pairs share."""
        relation, kind, joint = self.kinds(state).split(
            [len(RELATIONS), len(KINDS), len(RELATIONS) * _ANSWERS], -1
        )
        said = nn.functional.pad(relation[..., None] + kind[..., None, :], (1, 0))
        gated = flags @ self.gates(state).unflatten(-1, (len(FLAGS), _ANSWERS))
        flagged = gated + torch.einsum("bprf,rfk->bprk", flags, self.by_relation)
        return said + joint.unflatten(-1, (len(RELATIONS), _ANSWERS)) + flagged


def _pick(rows: Tensor, indexes: Tensor) -> Tensor:
    """For each scene of the batch, its rows at its indexes."""
    return rows[torch.arange(rows.shape[0])[:, None], indexes]
