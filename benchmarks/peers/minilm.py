# /// script
# requires-python = ">=3.11"
# dependencies = ["huggingface-hub", "numpy", "onnxruntime", "tokenizers>=1.0"]
# ///
"""Nearest centroid over MiniLM's embeddings: uv run benchmarks/peers/minilm.py FILE.jsonl.gz COSINE...

Prints each article's cluster, for each least cosine in turn. The model is the 8-bit one, which is the faster.
"""

import gzip
import json
import sys
from datetime import datetime

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer, Truncation

MODEL, MOST_TOKENS, TOKENS_AT_ONCE, WINDOW_DAYS = "Xenova/all-MiniLM-L6-v2", 256, 1024, 7


def embed(texts: list[str]) -> np.ndarray:
    tokenizer = Tokenizer.from_file(hf_hub_download(MODEL, "tokenizer.json")).compile()
    session = onnxruntime.InferenceSession(hf_hub_download(MODEL, "onnx/model_quantized.onnx"))
    encodings = tokenizer.encode_batch(texts, padding=None, truncation=Truncation(max_length=MOST_TOKENS))
    lengths, vectors = np.array([len(one) for one in encodings]), np.empty((len(texts), 384), np.float32)
    for length in np.unique(lengths):  # Texts of one length need no padding.
        alike = np.flatnonzero(lengths == length)
        for batch in np.array_split(alike, -(-len(alike) * length // TOKENS_AT_ONCE)):
            ids = np.array([encodings[number].ids for number in batch], np.int64)
            given = {
                "input_ids": ids,
                "attention_mask": np.ones_like(ids),
                "token_type_ids": np.zeros_like(ids),
            }
            vectors[batch] = session.run(None, given)[0].mean(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def cluster(vectors: np.ndarray, days: np.ndarray, least: float) -> np.ndarray:
    labels, squares, count = np.zeros(len(days), int), np.full(len(days), 1e-9), 0
    for number, oldest in enumerate(np.searchsorted(days, days - WINDOW_DAYS)):
        dots = np.bincount(labels[oldest:number], vectors[oldest:number] @ vectors[number], count + 1)
        cosines = dots / np.sqrt(squares[: count + 1])
        best = cosines.argmax() if cosines.max() >= least else count
        labels[number], count = best, max(count, best + 1)
        squares[best] += 2 * dots[best] + 1
    return labels


with gzip.open(sys.argv[1]) as lines:
    rows = list(map(json.loads, lines))
embedded = embed([f"{row.get('title', '')}\n{row.get('text', '')}"[: 10 * MOST_TOKENS] for row in rows])
dates = np.array([datetime.fromisoformat(row["published"]).timestamp() / 86400 for row in rows])
for cosine in sys.argv[2:]:
    print(*cluster(embedded, dates, float(cosine)), sep="\n")
