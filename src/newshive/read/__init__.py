"""The input stage: files, standard input, dicts and frames in; rows out."""

from newshive.read._labels import label_of
from newshive.read._paths import read_paths
from newshive.read._records import read_records

__all__ = ["label_of", "read_paths", "read_records"]
