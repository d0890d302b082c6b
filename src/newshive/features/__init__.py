"""From text to words. Nothing here depends on the articles that came before."""

from newshive.features.extract import Extractor, Features

__all__ = ["Extractor", "Features"]
