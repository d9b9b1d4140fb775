"""Laminer's `span` network in PyTorch, as docs/models.md describes it.

Shapes: B sentences, T tokens (padded), H span size, C classes, and N spans, by length and then by start.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import log
from typing import Any

import torch
from corpus import Sentence, Span, number
from padding import BiLstm, padded, real_places
from torch import Tensor, nn
from torch.nn import functional as F

AFFIX_LENGTHS = (2, 3, 4, 6)
UNKNOWN = NONE = 0
NONE_BIAS = 4.5
THRESHOLD = 0.35
HARD_FLOOR, HARD_PER_TOKEN = 0.001, 8
NEIGHBOUR_FLOOR, NEIGHBOURS_PER_TOKEN = 0.01, 2
KEPT_FLOOR = 0.003
NEIGHBOURS = ((-1, 0), (1, 0), (0, -1), (0, 1))


@dataclass(frozen=True)
class Tokens:
    words: list[str]
    ids: Tensor  # (tokens, 10): the form, then the shape and affixes


def affixes_of(word: str) -> list[str]:
    shape = "".join("x" if c.islower() else "X" if c.isupper() else "0" if c.isdigit() else c for c in word[:32])
    lower = word.lower()
    ends = [f"<{lower[:length]}" for length in AFFIX_LENGTHS] + [f">{lower[-length:]}" for length in AFFIX_LENGTHS]
    return ["=" + re.sub(r"(.)\1{2,}", r"\1\1", shape), *ends]


def label_sets(sentence: Sentence) -> dict[tuple[int, int], tuple[str, ...]]:
    labels: dict[tuple[int, int], tuple[str, ...]] = defaultdict(tuple)
    for start, end, label in sorted(sentence.spans):
        labels[start, end] += (label,)
    return labels


class AffixEncoder(nn.Module):
    """A form, and the sum of its shape and affixes, into one BiLSTM."""

    def __init__(self, train: Sequence[Sentence], settings: dict[str, Any]) -> None:
        super().__init__()
        self.dropout, self.word_dropout = settings["dropout"], settings["wordDropout"]
        self.form_ids = number((word for sentence in train for word in sentence.words), first=1)
        counts = Counter(affix for word in self.form_ids for affix in affixes_of(word))
        self.affix_ids = number((affix for affix, count in counts.items() if count > 1), first=1)
        self.ids_of: dict[str, list[int]] = {}

        self.forms = nn.Embedding(len(self.form_ids) + 1, settings["wordSize"], sparse=True)
        self.affixes = nn.EmbeddingBag(len(self.affix_ids) + 1, settings["affixSize"], mode="sum", sparse=True)
        nn.init.normal_(self.forms.weight, std=0.02)
        nn.init.normal_(self.affixes.weight, std=0.02)
        self.lstm = BiLstm(settings["wordSize"] + settings["affixSize"], settings["hidden"])

    def look_up(self, sentence: Sentence) -> Tokens:
        for word in sentence.words:
            if word not in self.ids_of:
                affixes = (self.affix_ids.get(affix, UNKNOWN) for affix in affixes_of(word))
                self.ids_of[word] = [self.form_ids.get(word, UNKNOWN), *affixes]
        return Tokens(sentence.words, torch.tensor([self.ids_of[word] for word in sentence.words]))

    def forward(self, batch: Sequence[Tokens]) -> tuple[Tensor, Tensor]:
        """Encodings (B, T, 2 × hidden), and the sentences' lengths."""
        lengths = torch.tensor([len(tokens.words) for tokens in batch])
        ids = padded([tokens.ids for tokens in batch])
        if self.training:
            ids = ids.masked_fill(torch.rand(ids.shape) < self.word_dropout, UNKNOWN)
        affixes = self.affixes(ids[..., 1:].flatten(0, 1)).unflatten(0, ids.shape[:2])
        x = self.drop(torch.cat([self.forms(ids[..., 0]), affixes], 2))
        return self.drop(self.lstm(x, lengths)), lengths

    def drop(self, x: Tensor) -> Tensor:
        return F.dropout(x, self.dropout, self.training)


@dataclass(frozen=True)
class Target:
    spans: Tensor  # a row for each span that has some target besides "none": start, length, class and share
    tokens: Tensor  # (tokens, 3): whether it is in an entity, and the classes of the next word and the previous


@dataclass(frozen=True)
class Listed:
    """Some spans, one sentence after another."""

    owners: Tensor
    starts: Tensor
    sizes: Tensor
    rows: Tensor  # of their first tokens, among those that have the five vectors

    def __getitem__(self, which: Tensor) -> "Listed":
        return Listed(self.owners[which], self.starts[which], self.sizes[which], self.rows[which])


def ranges(counts: Tensor) -> tuple[Tensor, Tensor]:
    """Each index as often as its count, and beside it 0, 1, …"""
    indices = torch.repeat_interleave(counts)
    return indices, torch.arange(len(indices)) - (counts.cumsum(0) - counts)[indices]


def spans_among(kept: Tensor, max_length: int) -> tuple[Tensor, Listed]:
    """The places of the kept tokens in (B, T), and every span that holds no other token."""
    owners, starts = kept.nonzero().unbind(1)
    gaps = torch.arange(kept.shape[1]).masked_fill(kept, kept.shape[1]).flip(1).cummin(1).values.flip(1)
    rows, extras = ranges((gaps[owners, starts] - starts).clamp(max=max_length))
    return owners * kept.shape[1] + starts, Listed(owners[rows], starts[rows], extras + 1, rows)


def halves_of(spans: Listed, tokens: int) -> tuple[Tensor, Tensor]:
    """Two rows of a sparse table, whose level k has the maxima of 2ᵏ tokens, that between them cover each span."""
    levels = torch.frexp(spans.sizes.float()).exponent.long() - 1
    first = levels * tokens + spans.rows
    return first, first + spans.sizes - (1 << levels)


def likeliest(chances: Tensor, floor: float, most: Tensor) -> Tensor:
    """(B, N): those above the floor, or each sentence's `most` likeliest of them."""
    above = chances > floor
    if (above.sum(1) <= most).all():
        return above
    return above & (chances.argsort(1, descending=True).argsort(1) < most[:, None])


class NeighbourLayer(nn.Module):
    """Scores the likely spans again, from sums of their neighbours in each of ten places."""

    PLACES, GAP, BEFORE, AFTER = 10, 2, 4, 9

    def __init__(self, span_size: int, size: int, classes: int) -> None:
        super().__init__()
        self.summary = nn.Linear(span_size + 1, size)
        self.mix = nn.Linear((self.PLACES + 1) * size, 2 * size)
        self.output = nn.Linear(2 * size, classes)
        nn.init.zeros_(self.output.weight)

    def pairs(self, spans: Listed) -> tuple[Tensor, Tensor]:
        """For each span and neighbour: the span's number × PLACES + the place, and the neighbour's number."""
        counts = torch.bincount(spans.owners)
        own, offsets = ranges(counts[spans.owners])
        other = (counts.cumsum(0) - counts)[spans.owners[own]] + offsets
        ends = spans.starts + spans.sizes
        before, after = spans.starts[own] - ends[other], spans.starts[other] - ends[own]
        # Two spans that overlap have one of eight places. The ninth number is that of a span itself.
        places = 3 * (spans.starts[other] - spans.starts[own]).sign() + (ends[other] - ends[own]).sign() + 4
        places = places.masked_fill(before >= 0, self.BEFORE).masked_fill(after >= 0, self.AFTER)
        near = (own != other) & (before.maximum(after) <= self.GAP)
        return (own * self.PLACES + places)[near], other[near]

    def forward(self, spans: Listed, vectors: Tensor, logits: Tensor) -> Tensor:
        weights = 1 - logits.softmax(1)[:, NONE, None] - NEIGHBOUR_FLOOR
        own = F.gelu(self.summary(torch.cat([vectors, weights], 1)))
        cells, others = self.pairs(spans)
        sums = torch.zeros(len(own) * self.PLACES, own.shape[1]).index_add_(0, cells, (own * weights).index_select(0, others))
        mixed = self.mix(torch.cat([own, sums.view(len(own), self.PLACES * own.shape[1])], 1))
        return logits + self.output(F.gelu(mixed))


class NextWord(nn.Module):
    """For training: each token predicts the next word or the previous one, from that direction's state."""

    CLASSES, HIDDEN = 1024, 48

    def __init__(self, train: Sequence[Sentence], units: int) -> None:
        super().__init__()
        counts = Counter(word.lower() for sentence in train for word in sentence.words)
        self.ids = number((word for word, count in counts.most_common(self.CLASSES - 1) if count > 1), first=1)
        self.heads = nn.ModuleList(
            nn.Sequential(nn.Linear(units, self.HIDDEN), nn.GELU(), nn.Linear(self.HIDDEN, len(self.ids) + 1))
            for _ in range(2)
        )

    def loss(self, states: Tensor, classes: Tensor) -> Tensor:
        is_backward = torch.rand(len(states)) < 0.5
        picks = (~is_backward).nonzero()[:, 0], is_backward.nonzero()[:, 0]
        return sum(
            F.cross_entropy(head(half.index_select(0, rows)), targets[rows], reduction="sum")
            for head, half, targets, rows in zip(self.heads, states.chunk(2, 1), classes.unbind(1), picks)
        )


class SpanScorer(nn.Module):
    """softmax(W · relu(S[i] + E[j] + A[i]·B[j] + max(P[i], …, P[j]) + length[j − i])), and then the neighbour layer.

    With `shortcuts`, as in Laminer, training learns only from the hard negatives, and tagging prunes tokens first.
    """

    def __init__(self, train: Sequence[Sentence], settings: dict[str, Any]) -> None:
        super().__init__()
        self.shortcuts = True
        self.smoothing, self.next_word_weight = settings["smoothing"], settings["nextWordWeight"]
        size, hidden = settings["spanSize"], settings["hidden"]
        self.class_ids = number((labels for sentence in train for labels in label_sets(sentence).values()), first=1)
        self.classes = [(), *self.class_ids]
        self.inside = nn.Linear(2 * hidden, 2)
        self.ends = nn.Linear(2 * hidden, 5 * size)
        self.lengths = nn.Parameter(torch.zeros(settings["maxLength"], size))
        self.output = nn.Linear(size, len(self.classes))
        self.neighbours = NeighbourLayer(size, settings["neighbourSize"], len(self.classes))
        self.next_word = NextWord(train, hidden)
        with torch.no_grad():
            self.output.bias[NONE] = NONE_BIAS + log(len(self.class_ids))

    def blocks_of(self, states: Tensor) -> list[Tensor]:
        return [block.contiguous() for block in self.ends(states).chunk(5, -1)]

    def scan(self, blocks: Sequence[Tensor], lengths: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """From blocks of (T, B, H): ln P(none) and whether the span is real (B, N), and each one's start and length (N).

        One length at a time, with tokens first: every slice is contiguous, and no (N, B, H) tensor leaves the cache.
        """
        s, e, a, b, p = blocks
        width, inside = len(p), p
        logits = []
        for extra, length in enumerate(self.lengths[:width]):
            if extra > 0:
                s, a, e, b, p = s[:-1], a[:-1], e[1:], b[1:], p[1:]
                inside = torch.maximum(inside[:-1], p)
            logits.append(self.output(torch.addcmul(s, a, b).add_(e).add_(inside).add_(length).relu_()))
        extras, starts = (torch.arange(len(logits))[:, None] + torch.arange(width) < width).nonzero().unbind(1)
        # A softmax over so few classes is much quicker if they are not the last dimension.
        none = torch.cat(logits).permute(2, 1, 0).contiguous().log_softmax(0)[NONE]
        return none, starts + extras < lengths[:, None], starts, extras + 1

    def vectors(self, blocks: Sequence[Tensor], spans: Listed) -> Tensor:
        """From blocks of (tokens, H), in which a sentence's tokens follow each other."""
        s, e, a, b, p = blocks
        table = [p]
        for level in range(int(spans.sizes.max()).bit_length() - 1 if len(spans.sizes) else 0):
            table.append(torch.maximum(table[-1], table[-1].roll(-(1 << level), 0)))
        maxima, first, last = torch.cat(table), spans.rows, spans.rows + spans.sizes - 1
        inside = torch.maximum(*(maxima.index_select(0, rows) for rows in halves_of(spans, len(p))))
        total = torch.addcmul(s.index_select(0, first), a.index_select(0, first), b.index_select(0, last))
        return total.add_(e.index_select(0, last)).add_(inside).add_(self.lengths.index_select(0, spans.sizes - 1)).relu_()

    def target(self, sentence: Sentence) -> Target:
        gold = label_sets(sentence)
        rows = []
        for (start, end), labels in gold.items():
            near = ((start + left, end + right) for left, right in NEIGHBOURS)
            shares = {ends: self.smoothing / len(NEIGHBOURS) for ends in near if ends not in gold}
            for (first, last), share in {**shares, (start, end): 1 - self.smoothing}.items():
                if 0 <= first < last <= min(len(sentence.words), first + len(self.lengths)):
                    rows.append((first, last - first, self.class_ids[labels], share))
        inside = [int(any(start <= at < end for start, end in gold)) for at in range(len(sentence.words))]
        words = [self.next_word.ids.get(word.lower(), 0) for word in sentence.words]
        return Target(torch.tensor(rows).reshape(-1, 4), torch.tensor([inside, [*words[1:], 0], [0, *words[:-1]]]).T)

    def loss(self, encoded: Tensor, lengths: Tensor, targets: Sequence[Target]) -> Tensor:
        width = encoded.shape[1]
        states = encoded.flatten(0, 1).index_select(0, real_places(lengths).flatten().nonzero()[:, 0])
        tokens = torch.cat([target.tokens for target in targets])
        loss = F.cross_entropy(self.inside(states), tokens[:, 0], reduction="sum")
        loss = loss + self.next_word_weight * self.next_word.loss(states, tokens[:, 1:])

        blocks = self.ends(encoded).chunk(5, 2)
        with torch.set_grad_enabled(not self.shortcuts):
            none, real, starts, sizes = self.scan([block.transpose(0, 1).contiguous() for block in blocks], lengths)
        chances = (1 - none.detach().exp()) * real
        leading = likeliest(chances, NEIGHBOUR_FLOOR, NEIGHBOURS_PER_TOKEN * lengths)
        chosen = likeliest(chances, HARD_FLOOR, HARD_PER_TOKEN * lengths) if self.shortcuts else leading.clone()

        table = torch.cat([target.spans for target in targets])
        start, size, column = table[:, :3].long().unbind(1)
        cells = (
            torch.repeat_interleave(torch.tensor([len(target.spans) for target in targets])),
            torch.tensor([0, *accumulate(range(width, 0, -1))])[size - 1] + start,
        )
        chosen[cells] = True
        if not self.shortcuts:
            loss = loss - (none * (real & ~chosen)).sum()
        owners, numbers = chosen.nonzero().unbind(1)
        rows = chosen.flatten().cumsum(0).view_as(chosen)[cells] - 1
        shares = torch.zeros(len(owners), len(self.classes)).index_put_((rows, column), table[:, 3], accumulate=True)
        shares[:, NONE] = 1 - shares.sum(1)

        spans = Listed(owners, starts[numbers], sizes[numbers], owners * width + starts[numbers])
        vectors = self.vectors([block.flatten(0, 1) for block in blocks], spans)
        logits, again = self.output(vectors), leading[owners, numbers].nonzero()[:, 0]
        later = self.neighbours(spans[again], vectors.index_select(0, again), logits.index_select(0, again))
        return loss + F.cross_entropy(torch.cat([logits, later]), torch.cat([shares, shares[again]]), reduction="sum")

    def predict(self, encoded: Tensor, lengths: Tensor) -> list[set[Span]]:
        if self.shortcuts:
            lead = self.inside(encoded).diff(dim=2)[..., 0]
            places, spans = spans_among((lead.sigmoid() > KEPT_FLOOR) & real_places(lengths), len(self.lengths))
            blocks = self.blocks_of(encoded.flatten(0, 1).index_select(0, places))
        else:
            blocks = self.blocks_of(encoded.transpose(0, 1))
            none, real, starts, sizes = self.scan(blocks, lengths)
            owners, numbers = (real & (none < log(1 - NEIGHBOUR_FLOOR))).nonzero().unbind(1)
            spans = Listed(owners, starts[numbers], sizes[numbers], owners * encoded.shape[1] + starts[numbers])
            blocks = [block.transpose(0, 1).flatten(0, 1) for block in blocks]
        vectors = self.vectors(blocks, spans)
        return self.choose(lengths, spans, vectors, self.output(vectors))

    def choose(self, lengths: Tensor, spans: Listed, vectors: Tensor, logits: Tensor) -> list[set[Span]]:
        """Greedy, best first, and with no crossing: less work than Laminer's exact decoding."""
        none = logits.T.contiguous().softmax(0)[NONE]
        likely = (none < 1 - NEIGHBOUR_FLOOR).nonzero()[:, 0]
        counts, most = torch.bincount(spans.owners[likely], minlength=len(lengths)), NEIGHBOURS_PER_TOKEN * lengths
        if (counts > most).any():
            owners, ranks = ranges(counts)
            likely = likely[(owners + none[likely]).argsort()][ranks < most[owners]]
        spans = spans[likely]
        chances = self.neighbours(spans, vectors.index_select(0, likely), logits[likely]).softmax(1)[:, 1:]
        rows, columns = (chances > THRESHOLD).nonzero().unbind(1)
        table = torch.stack([spans.owners[rows], spans.starts[rows], (spans.starts + spans.sizes)[rows], columns + 1], 1)
        found: list[set[Span]] = [set() for _ in lengths]
        for owner, start, end, column in table[chances[rows, columns].argsort(descending=True)].tolist():
            if not any(left < start < right < end or start < left < end < right for left, right, _ in found[owner]):
                found[owner].update((start, end, label) for label in self.classes[column])
        return found
