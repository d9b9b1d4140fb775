"""Trains and tags with Laminer's networks as PyTorch runs them, on three-line files.

Reading files, turning words into ids, and a warm-up are outside the timings.
"""

import random
import time
from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

import paper_models
import span_model
import torch
from corpus import Sentence, Span, read_three_line
from threads import use_threads
from torch import Tensor, nn

PAPER_DECODERS = {"seq2seq": paper_models.Seq2Seq, "lstm-crf": paper_models.Crf}
TAG_BATCH_TOKENS = 2048
WARM_UP_BATCHES = 2
WARM_UP_SHARE = 0.02

Tokens = paper_models.Tokens | span_model.Tokens
Example = tuple[Tokens, Tensor | span_model.Target]


def share_of_rate(schedule: str, epochs_done: float, epochs: int) -> float:
    """As in src/training/schedule.ts."""
    if schedule == "step":
        return 1 if epochs_done < round(10 / 18 * epochs) else 0.1
    done = epochs_done / epochs
    return min(done / WARM_UP_SHARE, (1 - done) / (1 - WARM_UP_SHARE))


class Tagger(nn.Module):
    """`settings` are Laminer's for the same architecture."""

    def __init__(self, arch: str, train: Sequence[Sentence], settings: dict[str, Any]) -> None:
        super().__init__()
        torch.manual_seed(1)
        random.seed(1)
        if arch == "span":
            self.encoder, self.decoder = span_model.AffixEncoder(train, settings), span_model.SpanScorer(train, settings)
        else:
            self.encoder, self.decoder = paper_models.Encoder(train), PAPER_DECODERS[arch](train)
        self.batch, self.rate, self.schedule = settings["batch"], settings["learningRate"], settings["schedule"]
        sparse = {module.weight for module in self.modules() if getattr(module, "sparse", False)}
        recipe = {"lr": settings["learningRate"], "betas": (0.9, settings["beta2"])}
        self.optimizers = [
            torch.optim.Adam([weight for weight in self.parameters() if weight not in sparse], fused=True, **recipe),
            torch.optim.SparseAdam(list(sparse), **recipe),
        ]

    def examples(self, sentences: Sequence[Sentence]) -> list[Example]:
        return [(self.encoder.look_up(sentence), self.decoder.target(sentence)) for sentence in sentences]

    def train_epoch(self, examples: Sequence[Example], epoch: int = 0, epochs: int = 1) -> None:
        """A batch holds sentences of about one length, so that little is padding."""
        self.train()
        by_length = sorted(examples, key=lambda example: len(example[0].words) + random.random())
        batches = [by_length[at : at + self.batch] for at in range(0, len(by_length), self.batch)]
        random.shuffle(batches)
        for place, batch in enumerate(batches):
            share = share_of_rate(self.schedule, epoch + (place + 0.5) / len(batches), epochs)
            encoded, lengths = self.encoder([tokens for tokens, _ in batch])
            loss = self.decoder.loss(encoded, lengths, [target for _, target in batch])
            (loss / lengths.sum()).backward()
            for optimizer in self.optimizers:
                optimizer.param_groups[0]["lr"] = self.rate * share
                optimizer.step()
                optimizer.zero_grad()

    @torch.inference_mode()
    def tag(self, sentences: Sequence[Tokens]) -> list[set[Span]]:
        self.eval()
        found: dict[int, set[Span]] = {}
        for batch in batches_by_length(sentences):
            found.update(zip(batch, self.decoder.predict(*self.encoder([sentences[index] for index in batch]))))
        return [found[index] for index in range(len(sentences))]


def batches_by_length(sentences: Sequence[Tokens], limit: int = TAG_BATCH_TOKENS) -> Iterator[list[int]]:
    """A batch's tokens are counted with their padding, so the few long sentences make small batches."""
    batch: list[int] = []
    for index in sorted(range(len(sentences)), key=lambda index: len(sentences[index].words)):
        if batch and (len(batch) + 1) * len(sentences[index].words) > limit:
            yield batch
            batch = []
        batch.append(index)
    yield batch


def count_tokens(sentences: Sequence[Sentence]) -> int:
    return sum(len(sentence.words) for sentence in sentences)


def time_training(
    arch: str, settings: dict[str, Any], corpus: str, epochs: int, threads: int, shortcuts: bool = True
) -> dict[str, float]:
    """Times the last epoch. Those before it always take the shortcuts."""
    use_threads(threads)
    sentences = read_three_line(corpus)
    tagger = Tagger(arch, sentences, settings)
    examples = tagger.examples(sentences)
    tagger.train_epoch(examples[: WARM_UP_BATCHES * tagger.batch])
    for epoch in range(epochs - 1):
        tagger.train_epoch(examples, epoch, epochs)
    tagger.decoder.shortcuts = shortcuts
    began = time.perf_counter()
    tagger.train_epoch(examples, epochs - 1, epochs)
    return {"speed": count_tokens(sentences) / (time.perf_counter() - began)}


def train_and_save(arch: str, settings: dict[str, Any], corpus: str, epochs: int, output: str) -> None:
    # This is not timed, and on a busy machine PyTorch's threads wait for each other.
    use_threads(1)
    sentences = read_three_line(corpus)
    tagger = Tagger(arch, sentences, settings)
    examples = tagger.examples(sentences)
    for epoch in range(epochs):
        tagger.train_epoch(examples, epoch, epochs)
    tagger.optimizers = []
    torch.save(tagger, output)


@cache
def load(model: str) -> Tagger:
    return torch.load(model, weights_only=False)


def time_tagging(model: str, warm: str, text: str, threads: int, shortcuts: bool = True) -> dict[str, float]:
    use_threads(threads)
    tagger, sentences = load(model), read_three_line(text)
    tagger.decoder.shortcuts = shortcuts
    tagger.tag([tagger.encoder.look_up(sentence) for sentence in read_three_line(warm)])
    looked_up = [tagger.encoder.look_up(sentence) for sentence in sentences]
    began = time.perf_counter()
    found = tagger.tag(looked_up)
    return outcome_of(sentences, found, time.perf_counter() - began)


def outcome_of(sentences: Sequence[Sentence], found: Sequence[set[Span]], seconds: float) -> dict[str, float]:
    tokens, spans = count_tokens(sentences), sum(map(len, found))
    correct = sum(len(each & sentence.spans) for each, sentence in zip(found, sentences))
    f1 = 2 * correct / (spans + sum(len(sentence.spans) for sentence in sentences))
    return {"speed": tokens / seconds, "spansPerWord": spans / tokens, "f1": f1}
