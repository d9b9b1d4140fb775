"""Writes what the student knows of words before it trains: lexicon.py vectors OUT EXAMPLES.jsonl, or lexicon.py people OUT
"""
import importlib
import json
import random
import re
import sys
from collections import Counter

import numpy as np
import spacy
from sklearn.neural_network import MLPClassifier
from spacy.lookups import load_lookups

WORDS, AXES = 180_000, 83
# Of the words that are ordinarily in lower case, only this many of the commonest are kept.
ORDINARY_WORDS = 45_000
# The log probability of a spelling that the table lacks.
UNSEEN = -20.5
LOCALES = """az_AZ cs_CZ da_DK de_DE en_GB en_IE en_IN en_IN en_KE en_NG en_NZ en_PK en_TH en_US en_US es_ES es_MX et_EE fi_FI
fr_FR fr_DZ ha_NG hr_HR hu_HU id_ID ig_NG it_IT ja_JP lt_LT nl_NL no_NO pl_PL pt_BR ro_RO sv_SE sw tr_TR tw_GH yo_NG zh_CN zh_CN zu_ZA"""


def roles(words, table, examples):
    """How likely each word is to open, go on with, end or be a name of each type. Fewer axes would lose much of that."""
    rows, counts, totals = {word: row for row, word in enumerate(words)}, Counter(), Counter()
    for example in map(json.loads, open(examples)):
        spans = sorted(example["spans"], key=lambda span: span["start"] - span["end"])
        for word in re.finditer(r"\w+(?:[-.&]\w+)*", example["text"]):
            row = rows.get(word[0].lower())
            span = next((span for span in spans if span["start"] <= word.start() < span["end"]), None)
            if row is not None and (span or "annotated" not in example):
                counts[row, str(span and (span["label"], word.start() == span["start"], word.end() >= span["end"] - 1))] += 1
                totals[row] += 1
    weights = [count / totals[row] * np.log1p(totals[row]) for (row, _), count in counts.items()]
    model = MLPClassifier((256,), alpha=0.02, max_iter=6, batch_size=256, random_state=1)
    model.fit(table[[row for row, _ in counts]], [role for _, role in counts], sample_weight=weights)
    roots = np.sqrt(model.predict_proba(table))
    return 2 * (roots - roots.mean(axis=0))


def vectors(out, examples):
    """The spellings of a word in any letter case share a row, so its last columns say how often it has capitals."""
    vocab = spacy.load("en_core_web_lg", enable=["ner"]).vocab
    probabilities = load_lookups("en", ["lexeme_prob"]).get_table("lexeme_prob")
    rows = {}
    for key, row in vocab.vectors.key2row.items():
        word = vocab.strings[key].lower()
        if re.fullmatch(r"[^\W\d_]+(?:[-.'&][^\W\d_]+)*\.?|\S{1,4}", word):
            rows.setdefault(word, row)
    words = list(rows)
    lower, title, upper = np.array([[probabilities.get(form, UNSEEN) for form in (w, w.title(), w.upper())] for w in words]).T
    often = np.logaddexp(np.logaddexp(lower, title), upper)
    order = np.argsort(-often, kind="stable")
    is_ordinary = (lower > np.maximum(title, upper))[order]
    # A compound that the table lacks, such as "cost-saving", is seldom a name.
    is_compound = np.array(["-" in word for word in words])[order] & (title[order] <= UNSEEN)
    kept = order[~is_compound & ~is_ordinary | is_ordinary & (np.cumsum(is_ordinary) <= ORDINARY_WORDS)][:WORDS]

    table = vocab.vectors.data[[rows[words[at]] for at in kept]]
    table -= table.mean(axis=0)
    axes = np.linalg.eigh(table.T @ table)[1][:, ::-1][:, :AXES]
    reduced = table @ axes
    cases = np.stack([np.tanh((title - lower) / 3), np.tanh((title - lower + 2) / 2), np.tanh((upper - often + 2) / 2), (often + 17) / 5])
    words, cases = [words[at] for at in kept], cases.T[kept].astype("f4")
    guesses = roles(words, np.hstack([table * (0.4 / table.std()), cases]), examples)
    table = np.hstack([reduced * (0.4 / reduced.std()), guesses, cases]).astype("<f4")
    with open(out, "wb") as file:
        file.write(f"{len(kept)} {table.shape[1]}\n".encode())
        for word, row in zip(words, table):
            file.write(word.encode() + b" " + row.tobytes() + b"\n")


def people(out):
    """Rules for made-up.ts. Each locale counts the same, however long its lists."""
    rules = {rule: [] for rule in ("given", "family", "person", "english given", "english family")}
    rng = random.Random(1)
    for locale in LOCALES.split():
        provider = importlib.import_module(f"faker.providers.person.{locale}").Provider
        given, family = (
            rng.choices(sorted(name for name in names if re.fullmatch(r"[A-ZÀ-Ž][a-zß-ž]+", name)), k=500)
            for names in (getattr(provider, f"{part}_romanized_names", getattr(provider, f"{part}_names")) for part in ("first", "last"))
        )
        rules["given"] += given
        rules["family"] += family
        rules["person"] += [" ".join(pair[::-1] if locale == "zh_CN" else pair) for pair in zip(given, family)]
        if locale in ("en_GB", "en_US"):
            rules["english given"] += given
            rules["english family"] += family
    with open(out, "w") as file:
        json.dump(rules, file)


{"vectors": vectors, "people": people}[sys.argv[1]](*sys.argv[2:])
