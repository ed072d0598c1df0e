"""The optional parts of an index: Lucene and KenLM."""
