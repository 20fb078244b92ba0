"""File I/O shared by the peer scripts."""

from collections.abc import Iterable, Iterator


def read_sentences(path: str) -> Iterator[list[list[str]]]:
    """Yield the sentences of path, which has one token per line; a token is a list of tab-separated fields."""
    sentence: list[list[str]] = []
    with open(path, encoding="utf-8", newline="\n") as lines:
        for line in lines:
            if line != "\n":
                sentence.append(line[:-1].split("\t"))
            elif sentence:
                yield sentence
                sentence = []


def write_sentences(path: str, tagged: Iterable[Iterable[tuple[str, str]]]) -> None:
    """Write tagged, whose sentences are (word, tag) pairs, to path."""
    with open(path, "w", encoding="utf-8", newline="\n") as out:
        out.writelines("".join(f"{word}\t{tag}\n" for word, tag in sentence) + "\n" for sentence in tagged)
