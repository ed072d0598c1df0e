"""Passages of a chosen size, each readable alone."""

from corefine.chunks.passages import Chunk, ChunkEntity, chunk
from corefine.chunks.stored import read_chunks, write_chunks

__all__ = ["Chunk", "ChunkEntity", "chunk", "read_chunks", "write_chunks"]
