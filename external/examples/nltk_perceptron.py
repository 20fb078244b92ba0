#!/usr/bin/env python3
"""NLTK's averaged perceptron as an external tagger for tagbench.

usage: nltk_perceptron.py train TRAIN DEV MODEL
       nltk_perceptron.py tag MODEL INPUT OUTPUT
"""

import json
import os
import random
import sys
from pathlib import Path

from nltk.tag.perceptron import PerceptronTagger

EPOCHS = 5


def read_sentences(path: str) -> list[list[str]]:
    """Return each sentence of the file at path as a list of its lines."""
    blocks = Path(path).read_text(encoding="utf-8").split("\n\n")
    return [block.split("\n") for block in blocks if block]


def train_model(train_path: str, _dev_path: str, model_directory: str) -> None:
    random.seed(int(os.environ.get("TAGBENCH_SEED", "1")))
    tagger = PerceptronTagger(load=False)
    tagger.train([[tuple(line.split("\t")) for line in s] for s in read_sentences(train_path)], nr_iter=EPOCHS)
    # Unlike a pickle, JSON from an untrusted source cannot execute code when it is loaded.
    state = [tagger.model.weights, tagger.tagdict, sorted(tagger.classes)]
    Path(model_directory, "perceptron.json").write_text(json.dumps(state, sort_keys=True))


def tag_file(model_directory: str, input_path: str, output_path: str) -> None:
    tagger = PerceptronTagger(load=False)
    tagger.model.weights, tagger.tagdict, classes = json.loads(Path(model_directory, "perceptron.json").read_text())
    tagger.classes = tagger.model.classes = set(classes)
    with open(output_path, "w", encoding="utf-8") as output:
        for words in read_sentences(input_path):
            output.writelines(f"{word}\t{label}\n" for word, label in tagger.tag(words))
            output.write("\n")


if __name__ == "__main__":
    if len(sys.argv) != 5 or sys.argv[1] not in ("train", "tag"):
        sys.exit(__doc__)
    {"train": train_model, "tag": tag_file}[sys.argv[1]](*sys.argv[2:])
