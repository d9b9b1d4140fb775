"""MGNER from the equations of Xia et al. (2019), one sentence at a time, starting from Laminer's weights.

For each stage it prints the first gradients, and the loss at each step of Adam on one batch.
"""
import json
import sys

import torch

MARGIN = 5
torch.set_num_threads(1)
job = json.load(sys.stdin)
weights = {name: torch.tensor(rows, dtype=torch.double, requires_grad=True) for name, rows in job["weights"].items()}


def linear(name, x):
    return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"][0]


def bilstm(name, x):
    """The states at each token, and the two last ones joined."""
    parts = zip(["forward", "backward"], weights[f"{name}.input"].chunk(2, 1), weights[f"{name}.bias"][0].chunk(2))
    flat = [part for way, w, b in parts for part in (w.T, weights[f"{name}.{way}"].T, b, torch.zeros_like(b))]
    zeros = x.new_zeros(2, 1, flat[1].shape[1])
    if len(x) == 0:
        return x, zeros.flatten()
    states, last, _ = torch.lstm(x[:, None], (zeros, zeros), flat, True, 1, 0.0, True, True, False)
    return states[:, 0], last.flatten()


def word_states(stage, words):
    """Section 3.1.1 and equation 1. Only the detector trains the word embeddings."""
    table = weights["forms.table"] if stage == "detector" else weights["forms.table"].detach()
    letters = weights[f"{stage}.characters.table"]
    spelt = [bilstm(f"{stage}.characters.lstm", letters[word["characters"]])[1] for word in words]
    return bilstm(f"{stage}.words", torch.cat([table[[word["form"] for word in words]], torch.stack(spelt)], 1))[0]


def with_bert(states, words):
    """Equation 2."""
    return torch.cat([states, states.new_tensor([word["bert"] for word in words])], 1)


def detect(words):
    """f, and equation 4's logits for each span."""
    f = bilstm("detector.sentence", with_bert(word_states("detector", words), words))[0]
    logits = linear("detector.detection", f).view(len(words), -1, 2)
    count, reach, _ = logits.shape
    spans = [(first, last) for first in range(count) for last in range(first, min(count, first + reach))]
    return f, {(first, last + 1): logits[(first + last) // 2, last - first] for first, last in spans}


def classify(words, whole, f, start, end):
    """Equations 6 to 8. With no encoder, the word LSTM has read the `whole` sentence."""
    own = words[start:end]
    states = word_states("classifier", own) if own[0]["bert"] else whole[start:end]
    o = e = bilstm("classifier.entity", with_bert(states, own))[1]
    if job["context"] != "none":
        context = torch.cat([f[:start], f[end:]])
        if job["context"] == "attention":
            context = (context @ weights["classifier.attention"].T @ e).softmax(0)[:, None] * context
        o = torch.cat([bilstm("classifier.context", context)[1], e])
    return linear("classifier.output", linear("classifier.dense", o).sigmoid())


def detector_losses(words, gold):
    """Equation 5."""
    for span, logits in detect(words)[1].items():
        yield -logits.log_softmax(0)[int(span in gold)]


def classifier_losses(words, gold):
    """Equation 9. The last class is for what is no entity."""
    with torch.no_grad():
        f, proposals = detect(words)
    whole = word_states("classifier", words)
    for span, (no, yes) in proposals.items():
        if yes > no:
            logits = classify(words, whole, f, *span)
            yield (MARGIN + logits - logits[gold.get(span, -1)]).relu().sum() - MARGIN


batch = [(each["words"], {(start, end): label for start, end, label in each["spans"]}) for each in job["batch"]]
stages = {}
for stage, losses in [("classifier", classifier_losses), ("detector", detector_losses)]:
    optimizer = torch.optim.Adam(weights.values(), lr=job["rate"])
    report = stages[stage] = {"losses": []}
    for step in range(1, job["steps"] + 1):
        # Laminer adds ε before the bias correction, as in section 2 of Kingma and Ba.
        optimizer.param_groups[0]["eps"] = 1e-8 / (1 - 0.999**step) ** 0.5
        optimizer.zero_grad()
        loss = sum(each for sentence in batch for each in losses(*sentence))
        loss.backward()
        report["losses"].append(loss.item())
        report.setdefault("gradients", {name: w.grad.tolist() for name, w in weights.items() if w.grad is not None})
        optimizer.step()
json.dump(stages, sys.stdout)
