"""The network of span_model.py in ONNX Runtime, quantised dynamically to 8 bits.

It is built from ONNX's own operators, so the BiLSTM is one fused node. Shapes are as there, with tokens first.
"""

import time
from collections.abc import Sequence
from functools import cache

import numpy as np
import onnx
from corpus import Span, read_three_line
from onnx import helper, numpy_helper
from onnxruntime import InferenceSession, SessionOptions
from onnxruntime.quantization import quantize_dynamic
from padding import padded
from span_model import THRESHOLD, Tokens
from taggers import Tagger, batches_by_length, load, outcome_of
from threads import use_threads
from torch import Tensor

BATCH_TOKENS = (256, 512, 1024, 2048)
TRIAL_SENTENCES = 250
PAST_THE_END = 1 << 30


class Builder:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def __call__(self, operator: str, *inputs: str | Tensor | list[int], name: str = "", **attributes: object) -> str:
        """Adds a node, and gives the name of its output."""
        name = name or f"node{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, [self.name_of(each) for each in inputs], [name], name, **attributes))
        return name

    def name_of(self, value: str | Tensor | list[int]) -> str:
        if isinstance(value, str):
            return value
        array = value.detach().numpy() if isinstance(value, Tensor) else np.array(value, np.int64)
        self.constants.append(numpy_helper.from_array(array, f"constant{len(self.constants)}"))
        return self.constants[-1].name


def encoder_of(node: Builder, tagger: Tagger) -> str:
    """(T, B, 2 × hidden)"""
    encoder = tagger.encoder
    affixes = node("ReduceSum", node("Gather", encoder.affixes.weight, "affixes"), [2], keepdims=0)
    x = node("Concat", node("Gather", encoder.forms.weight, "forms"), affixes, axis=2)
    layers = encoder.lstm.rightward, encoder.lstm.leftward
    hidden = layers[0].hidden_size

    def stacked(*names: str) -> Tensor:
        """ONNX has the output gate second."""
        gates = [getattr(layer, name).unflatten(0, (4, hidden))[[0, 3, 1, 2]] for layer in layers for name in names]
        return padded([each.flatten(0, 1) for each in gates]).unflatten(0, (2, len(names))).flatten(1, 2)

    weights = stacked("weight_ih_l0"), stacked("weight_hh_l0"), stacked("bias_ih_l0", "bias_hh_l0")
    states = node("LSTM", x, *weights, "lengths", name="lstm", direction="bidirectional", hidden_size=hidden)
    return node("Reshape", node("Transpose", states, perm=[0, 2, 1, 3]), [0, 0, -1])


def export(model: str, output: str) -> None:
    tagger, node = load(model), Builder()
    scorer, encoded = tagger.decoder, encoder_of(node, tagger)
    blocks = zip("seabp", scorer.ends.weight.chunk(5), scorer.ends.bias.chunk(5))
    s, e, a, b, p = (node("Add", node("MatMul", encoded, weight.T, name=name), bias) for name, weight, bias in blocks)
    inside, logits = p, []
    for extra, length in enumerate(scorer.lengths):
        if extra > 0:
            s, a, inside = (node("Slice", each, [0], [-1]) for each in (s, a, inside))
            e, b, p = (node("Slice", each, [1], [PAST_THE_END]) for each in (e, b, p))
            inside = node("Max", inside, p)
        total = node("Mul", a, b)
        for term in s, e, inside, length:
            total = node("Add", total, term)
        logits.append(node("MatMul", node("Relu", total), scorer.output.weight.T))
    node("Softmax", node("Add", node("Concat", *logits, axis=0), scorer.output.bias), name="chances")

    info, types = helper.make_tensor_value_info, onnx.TensorProto
    inputs = [
        info("forms", types.INT64, ["T", "B"]),
        info("affixes", types.INT64, ["T", "B", "affixes"]),
        info("lengths", types.INT32, ["B"]),
    ]
    graph = helper.make_graph(node.nodes, "span", inputs, [info("chances", types.FLOAT, ["N", "B", "C"])], node.constants)
    network = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8)
    # The classifier has so few columns that rounding its inputs would take longer than its product.
    quantize_dynamic(network, output, nodes_to_quantize=["lstm", *"seabp"])


@cache
def session_of(path: str, threads: int) -> InferenceSession:
    options = SessionOptions()
    options.intra_op_num_threads = threads
    return InferenceSession(path, options, providers=["CPUExecutionProvider"])


def predict(session: InferenceSession, tagger: Tagger, batch: Sequence[Tokens]) -> list[set[Span]]:
    """Decodes greedily, as span_model.py does."""
    lengths = np.array([len(tokens.words) for tokens in batch], np.int32)
    ids = padded([tokens.ids for tokens in batch]).numpy().swapaxes(0, 1)
    [chances] = session.run(None, {"forms": ids[..., 0].copy(), "affixes": ids[..., 1:].copy(), "lengths": lengths})
    extras, starts = (np.arange(len(tagger.decoder.lengths))[:, None] + np.arange(len(ids)) < len(ids)).nonzero()
    rows, owners = (chances[..., 0] < 1 - THRESHOLD).nonzero()
    likely, columns = (chances[rows, owners, 1:] > THRESHOLD).nonzero()
    rows, owners = rows[likely], owners[likely]
    table = np.stack([owners, starts[rows], starts[rows] + extras[rows] + 1, columns + 1], 1)
    found: list[set[Span]] = [set() for _ in batch]
    for owner, start, end, column in table[np.argsort(-chances[rows, owners, columns + 1])].tolist():
        crosses = any(left < start < right < end or start < left < end < right for left, right, _ in found[owner])
        if end <= lengths[owner] and not crosses:
            found[owner].update((start, end, label) for label in tagger.decoder.classes[column])
    return found


def time_tagging(model: str, exported: str, text: str, threads: int) -> dict[str, float]:
    """With whichever size of batch is quickest on sentences of middling length, which is also the warm-up."""
    use_threads(1)
    tagger, session, sentences = load(model), session_of(exported, threads), read_three_line(text)
    looked_up = [tagger.encoder.look_up(sentence) for sentence in sentences]
    by_length = sorted(range(len(sentences)), key=lambda index: len(sentences[index].words))
    middling = by_length[len(sentences) // 2 :][:TRIAL_SENTENCES]

    def timed(batches: Sequence[list[int]]) -> tuple[dict[int, set[Span]], float]:
        found: dict[int, set[Span]] = {}
        began = time.perf_counter()
        for batch in batches:
            found.update(zip(batch, predict(session, tagger, [looked_up[index] for index in batch])))
        return found, time.perf_counter() - began

    def trial(limit: int) -> float:
        count = max(1, limit // len(sentences[middling[0]].words))
        return timed([middling[at : at + count] for at in range(0, len(middling), count)])[1]

    found, seconds = timed(list(batches_by_length(looked_up, min(BATCH_TOKENS, key=trial))))
    return outcome_of(sentences, [found[index] for index in range(len(sentences))], seconds)
