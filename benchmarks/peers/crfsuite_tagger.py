"""CRFsuite with a +-1 word window and the 750 most frequent character 1- to 4-grams.

usage: crfsuite_tagger.py train TRAIN MODEL lbfgs|pa ITERATIONS
       crfsuite_tagger.py tag MODEL WORDS OUT

Prints the seconds spent inside CRFsuite, excluding feature extraction.
L-BFGS runs to convergence if ITERATIONS is 0; otherwise the time is that of
its fastest iteration.
"""

import collections
import json
import sys
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

import pycrfsuite
from common import read_sentences, write_sentences


def extract_ngrams(word: str) -> list[str]:
    word = f"^{word}$"
    return [g for n in range(1, 5) for i in range(len(word) - n + 1) if (g := word[i : i + n]) not in ("^", "$")]


def extract_features(words: list[str], frequent_ngrams: set[str]) -> list[list[str]]:
    lowercased = ["<s>"] + [w.lower() for w in words] + ["</s>"]
    return [
        [f"w-1={lowercased[i]}", f"w0={lowercased[i + 1]}", f"w+1={lowercased[i + 2]}"]
        + [f"g={g}" for g in sorted(frequent_ngrams.intersection(extract_ngrams(w)))]
        for i, w in enumerate(words)
    ]


def train_model(path: str, model_path: str, algorithm: str, iterations: str) -> float:
    sentences = list(read_sentences(path))
    ngram_counts = collections.Counter(g for s in sentences for w, _ in s for g in extract_ngrams(w))
    frequent_ngrams = {g for g, _ in ngram_counts.most_common(750)}
    Path(model_path + ".ngrams").write_text(json.dumps(sorted(frequent_ngrams)))
    trainer = pycrfsuite.Trainer(algorithm, {"c2": 0.1} if algorithm == "lbfgs" else {}, verbose=False)
    if int(iterations):
        trainer.set("max_iterations", int(iterations))
    for s in sentences:
        trainer.append(extract_features([w for w, _ in s], frequent_ngrams), [t for _, t in s])
    start = time.perf_counter()
    trainer.train(model_path)
    if algorithm == "lbfgs" and int(iterations):
        return min(iteration["time"] for iteration in trainer.logparser.iterations)
    return time.perf_counter() - start


def tag_file(model_path: str, path: str, output_path: str) -> float:
    frequent_ngrams = set(json.loads(Path(model_path + ".ngrams").read_text()))
    tagger = pycrfsuite.Tagger()
    seconds = 0
    tagger.open(model_path)

    def tag_sentences() -> Iterator[Iterable[tuple[str, str]]]:
        nonlocal seconds
        for s in read_sentences(path):
            words = [w for (w,) in s]
            items = pycrfsuite.ItemSequence(extract_features(words, frequent_ngrams))
            start = time.perf_counter()
            tags = tagger.tag(items)
            seconds += time.perf_counter() - start
            yield zip(words, tags, strict=True)

    write_sentences(output_path, tag_sentences())
    return seconds


print({"train": train_model, "tag": tag_file}[sys.argv[1]](*sys.argv[2:]))
