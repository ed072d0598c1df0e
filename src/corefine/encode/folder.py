"""The files of a stored encoder."""

from corefine.storage.manifest import StoredFormat

ENCODER_FORMAT = StoredFormat("encoder", "model.json", 1, "corefine train")
GRAPHS = ("words", "mentions", "spans", "pairs")
CONFIG, TOKENIZER = "config.json", "tokenizer.json"
