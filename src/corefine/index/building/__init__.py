"""From documents, or from other indexes, to an index."""
