"""What is known about a word before any news is read: its stem, its meaning and how much it says."""

import re
from functools import cache
from importlib.metadata import distribution
from itertools import chain
from typing import Annotated

import numpy as np
import xxhash
from numpy.typing import NDArray
from safetensors.numpy import load_file
from tokenizers import CompiledTokenizer, Tokenizer

from newshive.compiled import Float, Floats, Records, records, step
from newshive.prefetching import prefetch
from newshive.script import HAN

DIMENSIONS = 128
"""WordLlama's vectors are trained to be cut short, and the first half does as well here as the whole."""

Vector = Annotated[Floats, f"{DIMENSIONS}f4"]

_MOST_PIECES = 8
_PLACES = 1 << 18
_ENDING = re.compile(r"(?<=\w{3})(?:ies|ied|ing|ed|es|(?<!s)s|e|y)$|(?<=\w{2}[iy]a)ns?$")
_STEM_LENGTH = 8
_IDEOGRAPHS = re.compile(f"[{HAN}]+")


class _Piece:
    vector: Vector


class Word:
    term: Annotated[int, "u4"]
    """A hash that the inflections of one word share."""
    spelling: Annotated[int, "u4"]
    """A hash of the word itself."""
    strength: Float
    """The length of its vector, which is short for words such as "the" and "after"."""
    ideographs: Annotated[bool, "?"]
    piece_count: Annotated[int, "u2"]
    pieces: Annotated[NDArray[np.uint16], f"{_MOST_PIECES}u2"]
    """Its vector is the sum of these rows of `piece_vectors`."""


@step
def add_meaning(word: Word, pieces: Floats, weight: np.float32, into: Floats) -> None:
    for piece in range(word.piece_count):
        row = pieces[word.pieces[piece]]
        for axis in range(DIMENSIONS):
            into[axis] += weight * row[axis]


@step
def ask_for_meaning(word: Word, pieces: Floats) -> None:
    for piece in range(word.piece_count):
        prefetch(pieces[word.pieces[piece]], 4 * DIMENSIONS)


class Lexicon:
    """Describes each distinct word once. It is only a cache: forgetting a word changes no result."""

    def __init__(self) -> None:
        self._hashes, self._words = np.zeros(_PLACES, np.uint64), records(Word, _PLACES)

    def look_up(self, vocabulary: list[str], hashes: NDArray[np.uint64]) -> Records:
        places = ((hashes ^ hashes >> 32) % _PLACES).astype(np.int64)
        words = self._words.take(places)
        if len(unknown := np.flatnonzero(self._hashes[places] != hashes)):
            words[unknown] = _describe([vocabulary[index] for index in unknown.tolist()])
            # Of the newcomers to one place, one is kept.
            taken, first = np.unique(places[unknown], return_index=True)
            self._hashes[taken], self._words[taken] = hashes[unknown[first]], words.take(unknown[first])
        return words


def _describe(vocabulary: list[str]) -> Records:
    words = records(Word, len(vocabulary))
    words["term"] = [xxhash.xxh32_intdigest(_stem(word).encode()) for word in vocabulary]
    words["spelling"] = [xxhash.xxh32_intdigest(word.encode()) for word in vocabulary]
    words["ideographs"] = [word[0] >= "\u3400" and bool(_IDEOGRAPHS.fullmatch(word)) for word in vocabulary]
    encodings = _tokenizer().encode_batch(vocabulary, add_special_tokens=False)
    pieces = [encoding.ids[:_MOST_PIECES] for encoding in encodings]
    words["piece_count"] = [len(ids) for ids in pieces]
    flat = np.fromiter(chain.from_iterable(pieces), np.int64)
    words["pieces"][np.arange(_MOST_PIECES) < words["piece_count"][:, None]] = flat
    words["strength"] = np.sqrt(
        np.bincount(np.repeat(np.arange(len(words)), words["piece_count"]), _piece_energies()[flat])
    )
    return words


def _stem(word: str) -> str:
    """Drops English endings. The cut at a fixed length serves the other languages that inflect."""
    return _ENDING.sub("", word)[:_STEM_LENGTH] if word.isalpha() else word


def preload() -> None:
    """Loading mostly releases the GIL, so another thread can do it while the input is read."""
    _tokenizer()
    _piece_energies()


@cache
def piece_vectors() -> Floats:
    weights = load_file(_wordllama_file("weights/l2_supercat_256.safetensors"))
    wanted = weights["embedding.weight"][:, :DIMENSIONS]
    vectors: Floats = records(_Piece, len(wanted))["vector"]  # for its alignment
    vectors[:] = wanted
    return vectors


@cache
def _piece_energies() -> Floats:
    energies: Floats = np.einsum("ij,ij->i", piece_vectors(), piece_vectors())
    return energies


@cache
def _tokenizer() -> CompiledTokenizer:
    return Tokenizer.from_file(_wordllama_file("tokenizers/l2_supercat_tokenizer_config.json")).compile()


def _wordllama_file(name: str) -> str:
    # Importing wordllama would reconfigure logging, and its loader goes to the network.
    return str(distribution("wordllama").locate_file(f"wordllama/{name}"))
