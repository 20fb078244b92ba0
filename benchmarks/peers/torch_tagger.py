"""PyTorch taggers, batched by length, with each distinct word of a batch encoded once.

usage: torch_tagger.py train TRAIN MODEL word-char|factored|lstm-blstm|cnn-blstm EPOCHS
       torch_tagger.py tag MODEL WORDS OUT

Prints the seconds spent in the training or tagging loop. OMP_NUM_THREADS sets the threads.
"""

import collections
import random
import sys
import time

import torch
from common import read_sentences, write_sentences
from torch import nn
from torch.nn.utils.rnn import pad_sequence


class BiLSTM(nn.Module):
    """Exact bidirectional LSTM over right-padded rows; PyTorch's dense path is far faster than its packed one."""

    def __init__(self, input_size: int, hidden_size: int) -> None:
        super().__init__()
        self.forward_lstm = nn.LSTM(input_size, hidden_size, batch_first=True)
        self.backward_lstm = nn.LSTM(input_size, hidden_size, batch_first=True)

    def forward(self, x: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        rows = torch.arange(len(x))[:, None]
        reverse = (lengths[:, None] - 1 - torch.arange(x.shape[1])) % x.shape[1]
        return torch.cat([self.forward_lstm(x)[0], self.backward_lstm(x[rows, reverse])[0][rows, reverse]], 2)


def build_membership_matrix(tags: list[str]) -> torch.Tensor:
    """Return a binary matrix: one row per tag, one column per part of speech, feature, and pair of the two."""
    has_separators = any("|" in t for t in tags)
    columns = {}
    entries = []
    for row, tag in enumerate(tags):
        pos, *features = tag.split("|") if has_separators else [tag[0], *enumerate(tag[1:])]
        parts = [pos, *features, *((pos, f) for f in features)]
        entries += [(row, columns.setdefault(part, len(columns))) for part in parts]
    matrix = torch.zeros(len(tags), len(columns))
    matrix[tuple(zip(*entries, strict=True))] = 1
    return matrix


class Tagger(nn.Module):
    def __init__(self, kind: str, counts: dict[str, int], tags: list[str]) -> None:
        super().__init__()
        self.kind = kind
        self.counts = counts
        self.tags = tags
        self.word_ids = {w: i + 1 for i, w in enumerate(counts)}
        self.char_ids = {c: i + 4 for i, c in enumerate(sorted({c for w in counts for c in w}))}
        self.word_char_ids = {}
        self.chars = nn.Embedding(
            len(self.char_ids) + 4, {"word-char": 100, "factored": 48, "lstm-blstm": 128, "cnn-blstm": 15}[kind]
        )
        self.dropout = nn.Dropout({"word-char": 0.25, "factored": 0.35}.get(kind, 0.4))
        self.has_words = kind in ("word-char", "factored")
        if self.has_words:
            self.words = nn.Embedding(len(counts) + 1, 128)
            nn.init.normal_(self.words.weight, std=0.1)
            self.char_lstm = BiLSTM(self.chars.embedding_dim, 100)
            self.context = nn.ModuleList(
                [BiLSTM(328, 100)] if kind == "word-char" else [BiLSTM(328, 128), BiLSTM(256, 128)]
            )
        elif kind == "lstm-blstm":
            self.lower = nn.LSTM(128, 1024, batch_first=True)
            self.upper = nn.LSTM(1024, 256, batch_first=True)
            self.context = nn.ModuleList([BiLSTM(256, 256), BiLSTM(512, 256)])
        else:
            self.filters = nn.ModuleList(nn.Conv1d(15, min(200, 50 * w), w, padding=w // 2) for w in range(1, 8))
            self.highways = nn.ModuleList(nn.Linear(1100, 2200) for _ in range(2))
            self.context = nn.ModuleList([BiLSTM(1100, 256), BiLSTM(512, 256)])
        width = 2 * self.context[-1].forward_lstm.hidden_size
        self.out = nn.Linear(width, len(tags))
        if kind == "factored":
            self.membership = build_membership_matrix(tags)
            self.part = nn.Linear(width, self.membership.shape[1])

    def index_characters(self, sentences: list[list[list[str]]]) -> None:
        """Convert each word type in sentences to character IDs, outside the timed loop."""
        self.word_char_ids = {
            w: torch.tensor([2] + [self.char_ids.get(c, 1) for c in w] + [3])
            for w in {w for s in sentences for w, *_ in s}
        }

    def encode_word_types(self, types: list[str]) -> torch.Tensor:
        lengths = torch.tensor([len(self.word_char_ids[w]) for w in types])
        rows = torch.arange(len(types))
        x = self.chars(pad_sequence([self.word_char_ids[w] for w in types], True))
        if self.has_words:
            h = self.char_lstm(x, lengths)
            return torch.cat([h[rows, lengths - 1, :100], h[:, 0, 100:]], 1)
        if self.kind == "lstm-blstm":
            return self.upper(self.lower(x)[0])[0][rows, lengths - 1]
        x = torch.cat([f(x.transpose(1, 2)).amax(2) for f in self.filters], 1).tanh()
        for layer in self.highways:
            h, gate = layer(x).chunk(2, 1)
            x = torch.lerp(x, h.relu(), (gate - 2).sigmoid())
        return x

    def forward(self, batch: list[list[list[str]]]) -> torch.Tensor:
        tokens = [w for s in batch for w, *_ in s]
        types = sorted(dict.fromkeys(tokens), key=len)
        index = {w: i for i, w in enumerate(types)}
        x = torch.cat([self.encode_word_types(types[i : i + 80]) for i in range(0, len(types), 80)])[
            torch.tensor([index[w] for w in tokens])
        ]
        if self.has_words:
            ids = [
                0 if self.training and random.random() < 0.25 / (0.25 + self.counts[w]) else self.word_ids.get(w, 0)
                for w in tokens
            ]
            x = torch.cat([x, self.words(torch.tensor(ids))], 1)
        lengths = torch.tensor([len(s) for s in batch])
        x = pad_sequence(x.split(lengths.tolist()), True)
        for i, layer in enumerate(self.context):
            residual = x
            x = layer(self.dropout(x), lengths)
            if i and self.kind == "factored":
                x = x + residual
        x = self.dropout(x[torch.arange(x.shape[1]) < lengths[:, None]])
        return 0.3 * self.out(x) + self.part(x) @ self.membership.T if self.kind == "factored" else self.out(x)


def train_model(path: str, model_path: str, kind: str, epochs: str) -> float:
    sentences = list(read_sentences(path))
    config = (
        kind,
        dict(collections.Counter(w for s in sentences for w, _ in s)),
        sorted({t for s in sentences for _, t in s}),
    )
    model = Tagger(*config)
    model.index_characters(sentences)
    tag_ids = {t: i for i, t in enumerate(model.tags)}
    optimizer = torch.optim.Adam(model.parameters(), 3e-3 if model.has_words else 1e-3, fused=True)
    start = time.perf_counter()
    for _ in range(int(epochs)):
        order = sorted(sentences, key=lambda s: len(s) + random.uniform(0, 6))
        for i in random.sample(range(0, len(order), 16), (len(order) + 15) // 16):
            batch = order[i : i + 16]
            optimizer.zero_grad()
            nn.functional.cross_entropy(
                model(batch), torch.tensor([tag_ids[t] for s in batch for _, t in s])
            ).backward()
            optimizer.step()
    seconds = time.perf_counter() - start
    torch.save((config, model.state_dict()), model_path)
    return seconds


def tag_file(model_path: str, path: str, output_path: str) -> float:
    config, weights = torch.load(model_path)
    model = Tagger(*config).eval()
    sentences = list(read_sentences(path))
    tags = {}
    model.load_state_dict(weights)
    model.index_characters(sentences)
    start = time.perf_counter()
    order = sorted(range(len(sentences)), key=lambda n: len(sentences[n]))
    with torch.inference_mode():
        for i in range(0, len(order), 256):
            batch = [sentences[n] for n in order[i : i + 256]]
            for n, ids in zip(order[i : i + 256], model(batch).argmax(1).split([len(s) for s in batch]), strict=True):
                tags[n] = [model.tags[t] for t in ids.tolist()]
    seconds = time.perf_counter() - start
    write_sentences(output_path, (zip((w for (w,) in s), tags[n], strict=True) for n, s in enumerate(sentences)))
    return seconds


torch.set_flush_denormal(True)
torch.manual_seed(1)
random.seed(1)
print({"train": train_model, "tag": tag_file}[sys.argv[1]](*sys.argv[2:]))
