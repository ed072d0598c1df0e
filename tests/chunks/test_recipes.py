"""The recipes of docs/guides/chunks.md, against Qdrant's local mode."""

import re
from pathlib import Path

import pytest
from annotated import annotated, write_results

from corefine.chunks import read_chunks

PAGE = (Path(__file__).parents[2] / "docs/guides/chunks.md").read_text(encoding="utf-8")
LANGCHAIN, LLAMAINDEX = re.findall(r"^```py\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


@pytest.fixture
def chunks(tmp_path, monkeypatch):
    text = "[Marie Curie|p1] came to Paris in the autumn.\n\n[Curie|p1] won."
    found = annotated("a.docx", text, title="A life", metadata={"comments": "Cut this part"})
    write_results(tmp_path / "out", [found, annotated("b.txt", "It rained.")])
    monkeypatch.chdir(tmp_path)
    return list(read_chunks("out"))


def vector(text):
    return [float("won" in text), 0.1]


def test_langchain_embeds_only_the_search_text(chunks):
    from langchain_core.embeddings import Embeddings

    embedded = []

    class Recording(Embeddings):
        def embed_documents(self, texts):
            embedded[:] = texts
            return list(map(vector, texts))

        def embed_query(self, text):
            return vector(text)

    names = {"embeddings": Recording()}
    exec(LANGCHAIN, names)
    names["store"].add_documents(names["documents"])
    assert names["store"].client.count("chunks").count == len(chunks)
    names["store"].client.close()
    assert embedded == [passage.search_text for passage in chunks]
    assert names["passages"] == [passage.text for passage in chunks]


def test_llamaindex_embeds_only_the_search_text(chunks):
    from llama_index.core import MockEmbedding
    from llama_index.core.schema import MetadataMode

    embedded = []

    class Recording(MockEmbedding):
        def _get_text_embedding(self, text):
            embedded.append(text)
            return vector(text)

        def _get_query_embedding(self, query):
            return vector(query)

    names = {"embed_model": Recording(embed_dim=2)}
    exec(LLAMAINDEX, names)
    names["store"].client.close()
    assert embedded == [passage.search_text for passage in chunks]
    assert names["passages"] == [passage.text for passage in chunks]
    assert "Cut this" not in names["nodes"][0].get_content(MetadataMode.LLM)
