"""The network of span_model.py in ONNX Runtime, quantised dynamically to 8 bits.

It is built from ONNX's own operators, so the BiLSTM is one fused node. One graph reads the tokens, and another scores
the spans that pruning leaves. Listing those, and the small neighbour layer, stay in PyTorch.
"""

import os
import time
from collections.abc import Sequence
from functools import cache

import numpy as np
import onnx
import torch
from corpus import Span, read_three_line
from onnx import TensorProto, helper, numpy_helper
from onnxruntime import InferenceSession, SessionOptions
from onnxruntime.quantization import quantize_dynamic
from padding import padded, real_places
from span_model import KEPT_FLOOR, SpanScorer, Tokens, halves_of, spans_among
from taggers import Tagger, batches_by_length, load, outcome_of
from threads import use_threads
from torch import Tensor

BATCH_TOKENS = (512, 1024, 2048, 4096)
TRIAL_SENTENCES = 500
PAST_THE_END = 1 << 30
SPAN_INPUTS = ("places", "first", "last", "extras", "left", "right")


class Builder:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def __call__(self, operator: str, *inputs: str | Tensor | list[int], name: str = "", **attributes: object) -> str:
        """Adds a node, and gives the name of its output."""
        name = name or f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, list(map(self.name_of, inputs)), [name], name, **attributes))
        return name

    def name_of(self, value: str | Tensor | list[int]) -> str:
        if isinstance(value, str):
            return value
        array = value.detach().numpy() if isinstance(value, Tensor) else np.array(value, np.int64)
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def save(self, path: str, inputs: dict[str, tuple[int, int]], outputs: dict[str, int], rounded: list[str]) -> None:
        """Inputs have a type and a rank, and outputs a rank. Products with few columns are quicker if not `rounded`."""
        given = [helper.make_tensor_value_info(name, kind, [None] * rank) for name, (kind, rank) in inputs.items()]
        made = [helper.make_tensor_value_info(name, TensorProto.FLOAT, [None] * rank) for name, rank in outputs.items()]
        graph = helper.make_graph(self.nodes, "span", given, made, self.constants)
        model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
        quantize_dynamic(model, path, nodes_to_quantize=rounded)


def export_encoder(tagger: Tagger, path: str) -> None:
    node, encoder, inside = Builder(), tagger.encoder, tagger.decoder.inside
    affixes = node("ReduceSum", node("Gather", encoder.affixes.weight, "affixes"), [2], keepdims=0)
    x = node("Concat", node("Gather", encoder.forms.weight, "forms"), affixes, axis=2)
    layers = encoder.lstm.rightward, encoder.lstm.leftward
    hidden = layers[0].hidden_size

    def stacked(*names: str) -> Tensor:
        """ONNX has the output gate second."""
        gates = [getattr(layer, name).unflatten(0, (4, hidden))[[0, 3, 1, 2]] for layer in layers for name in names]
        return torch.stack(gates).unflatten(0, (2, len(names))).flatten(1, 3)

    weights = stacked("weight_ih_l0"), stacked("weight_hh_l0"), stacked("bias_ih_l0", "bias_hh_l0")
    lstm = node("LSTM", x, *weights, "lengths", name="lstm", direction="bidirectional", hidden_size=hidden)
    states = node("Reshape", node("Transpose", lstm, perm=[2, 0, 1, 3]), [-1, 2 * hidden], name="states")
    node("Sigmoid", node("Add", node("MatMul", states, inside.weight.diff(dim=0).T), inside.bias.diff()), name="inside")
    inputs = {"forms": (TensorProto.INT64, 2), "affixes": (TensorProto.INT64, 3), "lengths": (TensorProto.INT32, 1)}
    node.save(path, inputs, {"states": 2, "inside": 2}, ["lstm"])


def export_scorer(scorer: SpanScorer, path: str) -> None:
    node = Builder()
    kept = node("Gather", "states", "places")
    blocks = zip("seabp", scorer.ends.weight.chunk(5), scorer.ends.bias.chunk(5))
    s, e, a, b, p = (node("Add", node("MatMul", kept, weight.T, name=name), bias) for name, weight, bias in blocks)
    table = [p]
    for level in range(len(scorer.lengths).bit_length() - 1):
        pieces = node("Slice", table[-1], [1 << level], [PAST_THE_END]), node("Slice", table[-1], [0], [1 << level])
        table.append(node("Max", table[-1], node("Concat", *pieces, axis=0)))
    maxima = node("Concat", *table, axis=0)
    total = node("Mul", node("Gather", a, "first"), node("Gather", b, "last"))
    for rows, picks in (s, "first"), (e, "last"), (scorer.lengths, "extras"):
        total = node("Add", total, node("Gather", rows, picks))
    inside = node("Max", node("Gather", maxima, "left"), node("Gather", maxima, "right"))
    vectors = node("Relu", node("Add", total, inside), name="vectors")
    node("Gemm", vectors, scorer.output.weight, scorer.output.bias, name="logits", transB=1)
    inputs = {"states": (TensorProto.FLOAT, 2), **{name: (TensorProto.INT64, 1) for name in SPAN_INPUTS}}
    node.save(path, inputs, {"vectors": 2, "logits": 2}, list("seabp"))


def export(model: str, output: str) -> None:
    """Into a folder."""
    os.makedirs(output, exist_ok=True)
    export_encoder(load(model), f"{output}/encoder.onnx")
    export_scorer(load(model).decoder, f"{output}/scorer.onnx")


@cache
def session_of(path: str, threads: int) -> InferenceSession:
    options = SessionOptions()
    options.intra_op_num_threads = threads
    # Or each session's idle threads would spin against the other's.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return InferenceSession(path, options, providers=["CPUExecutionProvider"])


def predict(sessions: Sequence[InferenceSession], scorer: SpanScorer, batch: Sequence[Tokens]) -> list[set[Span]]:
    lengths = torch.tensor([len(tokens.words) for tokens in batch])
    ids = padded([tokens.ids for tokens in batch]).numpy().swapaxes(0, 1)
    words = {"forms": ids[..., 0].copy(), "affixes": ids[..., 1:].copy(), "lengths": lengths.int().numpy()}
    states, inside = sessions[0].run(None, words)
    kept = torch.from_numpy(inside > KEPT_FLOOR).view(len(batch), -1) & real_places(lengths)
    places, spans = spans_among(kept, len(scorer.lengths))
    if len(places) == 0:
        return [set() for _ in batch]
    picks = places, spans.rows, spans.rows + spans.sizes - 1, spans.sizes - 1, *halves_of(spans, len(places))
    scored = sessions[1].run(None, {"states": states, **{name: each.numpy() for name, each in zip(SPAN_INPUTS, picks)}})
    return scorer.choose(lengths, spans, *map(torch.from_numpy, scored))


@torch.inference_mode()
def time_tagging(model: str, exported: str, text: str, threads: int) -> dict[str, float]:
    """With whichever size of batch is quickest on sentences of middling length, which is also the warm-up."""
    use_threads(1)
    tagger, sentences = load(model), read_three_line(text)
    sessions = [session_of(f"{exported}/{name}.onnx", threads) for name in ("encoder", "scorer")]
    looked_up = [tagger.encoder.look_up(sentence) for sentence in sentences]
    middling = sorted(looked_up, key=lambda tokens: len(tokens.words))[len(sentences) // 2 :][:TRIAL_SENTENCES]

    def timed(limit: int, given: Sequence[Tokens]) -> tuple[list[set[Span]], float]:
        found: dict[int, set[Span]] = {}
        began = time.perf_counter()
        for batch in batches_by_length(given, limit):
            found.update(zip(batch, predict(sessions, tagger.decoder, [given[index] for index in batch])))
        return [found[index] for index in range(len(given))], time.perf_counter() - began

    timed(BATCH_TOKENS[-1], middling)
    return outcome_of(sentences, *timed(min(BATCH_TOKENS, key=lambda limit: timed(limit, middling)[1]), looked_up))
