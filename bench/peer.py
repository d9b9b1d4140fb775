"""Times Laminer's models as PyTorch runs them: trains on one three-line file, then tags another.

Prints one JSON line: tokens a second in training and in tagging, the last epoch's loss for each token, and F1 as a
fraction of 1. Start-up, reading files, turning words into ids, and a warm-up are outside the timings.
"""

import argparse
import copy
import json
import random
import time
from collections.abc import Sequence
from pathlib import Path

import torch
from peer_data import Span, read_three_line, read_word2vec
from peer_models import Crf, Encoder, Seq2Seq, Tokens
from torch import Tensor, nn

DECODERS: dict[str, type[Seq2Seq | Crf]] = {"seq2seq": Seq2Seq, "lstm-crf": Crf}
TRAIN_BATCH = 8
TAG_BATCH = 64
WARM_UP_SENTENCES = 32
LEARNING_RATE = 1e-3
BETAS = (0.9, 0.98)

Example = tuple[Tokens, Tensor]


class Tagger(nn.Module):
    def __init__(self, encoder: Encoder, decoder: Seq2Seq | Crf) -> None:
        super().__init__()
        self.encoder, self.decoder = encoder, decoder
        sparse = encoder.forms.weight
        dense = [weight for weight in self.parameters() if weight is not sparse]
        self.optimizers = [
            torch.optim.Adam(dense, LEARNING_RATE, BETAS, fused=True),
            torch.optim.SparseAdam([sparse], LEARNING_RATE, BETAS),
        ]

    def train_epoch(self, examples: Sequence[Example]) -> float:
        """Returns the summed loss. A batch holds sentences of about one length, so that little is padding."""
        self.train()
        by_length = sorted(examples, key=lambda example: len(example[0].words) + random.random())
        batches = [by_length[at : at + TRAIN_BATCH] for at in range(0, len(by_length), TRAIN_BATCH)]
        random.shuffle(batches)
        total = 0.0
        for batch in batches:
            encoded, lengths = self.encoder([tokens for tokens, _ in batch])
            loss = self.decoder.loss(encoded, [target for _, target in batch])
            (loss / lengths.sum()).backward()
            for optimizer in self.optimizers:
                optimizer.step()
                optimizer.zero_grad()
            total += loss.item()
        return total

    @torch.inference_mode()
    def tag(self, sentences: Sequence[Tokens]) -> list[set[Span]]:
        self.eval()
        order = sorted(range(len(sentences)), key=lambda index: len(sentences[index].words))
        found: dict[int, set[Span]] = {}
        for at in range(0, len(order), TAG_BATCH):
            batch = order[at : at + TAG_BATCH]
            found.update(zip(batch, self.decoder.predict(*self.encoder([sentences[index] for index in batch]))))
        return [found[index] for index in range(len(sentences))]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arch", choices=DECODERS)
    parser.add_argument("train", type=Path)
    parser.add_argument("tag", type=Path)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--epochs", type=int, default=1)
    parser.add_argument("--vectors", type=Path, help="a word2vec binary file")
    arguments = parser.parse_args()
    if min(arguments.threads, arguments.epochs) < 1:
        parser.error("--threads and --epochs must be at least 1")
    return arguments


def main() -> None:
    arguments = parse_arguments()
    torch.set_num_threads(arguments.threads)
    torch.set_flush_denormal(True)
    torch.manual_seed(1)
    random.seed(1)

    train, gold = read_three_line(arguments.train), read_three_line(arguments.tag)
    words = {form for sentence in train + gold for word in sentence.words for form in (word, word.lower())}
    vector_rows, vectors = read_word2vec(arguments.vectors, words) if arguments.vectors else ({}, torch.zeros(1, 0))
    tagger = Tagger(Encoder(train, vector_rows, vectors), DECODERS[arguments.arch](train))
    examples = [(tagger.encoder.look_up(sentence), tagger.decoder.target(sentence)) for sentence in train]
    to_tag = [tagger.encoder.look_up(sentence) for sentence in gold]

    copy.deepcopy(tagger).train_epoch(examples[:WARM_UP_SENTENCES])
    started = time.perf_counter()
    losses = [tagger.train_epoch(examples) for _ in range(arguments.epochs)]
    train_seconds = time.perf_counter() - started

    tagger.tag(to_tag[:WARM_UP_SENTENCES])
    started = time.perf_counter()
    found = tagger.tag(to_tag)
    tag_seconds = time.perf_counter() - started

    train_tokens = sum(len(sentence.words) for sentence in train)
    correct = sum(len(spans & sentence.spans) for spans, sentence in zip(found, gold))
    both_sides = sum(len(spans) + len(sentence.spans) for spans, sentence in zip(found, gold))
    result = {
        "trainTokensPerSecond": arguments.epochs * train_tokens / train_seconds,
        "tagTokensPerSecond": sum(len(sentence.words) for sentence in gold) / tag_seconds,
        "loss": losses[-1] / train_tokens,
        "f1": 2 * correct / max(1, both_sides),
    }
    print(json.dumps(result))


if __name__ == "__main__":
    main()
