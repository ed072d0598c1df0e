# `make demo` shows what corefine does, and `make test` checks it. Both set up what they need.

PYTHON ?= python3
VENV ?= .venv
DATA ?= $(or $(wildcard ../shared/data),data)

BIN := $(VENV)/bin
COREFINE := $(BIN)/corefine
ON_PATH := PATH="$(abspath $(BIN)):$$PATH"
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
INSTALL := $(PIP_INSTALL) --constraint constraints.txt
EXAMPLE := Odette bought a boat. It is clear that she loves it. Odette sails every week.

.DEFAULT_GOAL := demo
.PHONY: demo test test-install test-lowest setup setup-train model index starter-index lexicon catalogue-model encoder train score papers data bench bundle

demo: model
	$(COREFINE) explain "$(EXAMPLE)"
	$(COREFINE) resolve examples -o build/demo --force
	$(BIN)/python tools/show_tables.py build/demo

test: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-install:
	$(PYTHON) tools/check_install.py

# The tests, with each lower bound of pyproject.toml, but those of `dev`, as an exact pin. OPTIONS= goes to pytest.
LOWEST := build/lowest

test-lowest: $(LOWEST)/.installed
	$(LOWEST)/bin/corefine setup --lucene --lm
	$(LOWEST)/bin/pytest $(OPTIONS)

# spaCy needs weasel, whose next releases bring typer-slim, which writes a newer Typer over the pinned one.
$(LOWEST)/.installed: pyproject.toml
	$(PYTHON) -m venv --clear $(LOWEST)
	grep -v '^dev =' pyproject.toml | grep -oE '[[:alnum:]._-]+>=[0-9.]+' | sed 's/>=/==/' > $(LOWEST)/bounds.txt
	$(LOWEST)/bin/pip install --quiet --no-compile --constraint $(LOWEST)/bounds.txt 'weasel<0.4.2' \
		--editable '.[cluster,dev,documents,lucene,serve]'
	@touch $@

# `setup --lm` builds what the extra `lm` would, and the programs too.
setup: $(VENV)/.all-installed
	$(COREFINE) setup --lucene --lm

# With PyTorch, which only training the encoder needs.
setup-train: model
	$(INSTALL) --editable '.[train]'

model: $(VENV)/.installed
	$(COREFINE) setup

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "corefine needs Python 3.11 or newer. Name one with PYTHON=.")'
	$(PYTHON) -m venv $(VENV)

# With no constraints, as the README installs it.
$(VENV)/.installed: pyproject.toml | $(BIN)/python
	@echo "Installing corefine in $(VENV)..."
	$(PIP_INSTALL) --editable .
	@touch $@

$(VENV)/.all-installed: pyproject.toml constraints.txt | $(BIN)/python
	@echo "Installing corefine, its extras and the development tools in $(VENV)..."
	$(INSTALL) --editable '.[cluster,dev,documents,lucene,serve]'
	@touch $@ $(VENV)/.installed

# make index CORPUS=files-or-folders [NAME=corpus]
# make index CRAWL=CC-MAIN-2025-33 [FILES=20] [NAME=CC-MAIN-2025-33]
# OPTIONS= goes to `corefine index build`, and FORCE=1 replaces the index.
FILES ?= 20
NAME = $(or $(CRAWL),corpus)
BUILD_INDEX = $(COREFINE) index build -o index/$(NAME) --lucene --lm $(if $(FORCE),--force) $(OPTIONS)
ifneq ($(filter index,$(MAKECMDGOALS)),)
ifeq ($(CORPUS)$(CRAWL),)
$(error Name the text to index: make index CORPUS=folder, or make index CRAWL=CC-MAIN-2025-33 FILES=20)
endif
endif

index: setup
ifdef CRAWL
	files=$$($(COREFINE) crawl $(CRAWL) --files $(FILES) -o data/crawls/$(CRAWL)) && $(BUILD_INDEX) $$files $(CORPUS)
else
	$(BUILD_INDEX) $(CORPUS)
endif

# These rebuild what the package carries, in src/corefine/data.
starter-index: model
	$(ON_PATH) index/starter.sh $(DATA)

WORDNET ?= /usr/share/wordnet

lexicon: model
	$(BIN)/python tools/build_lexicon.py $(DATA)/gender/bergsma-lin.tsv.xz --wordnet $(WORDNET)

catalogue-model: model
	$(BIN)/python tools/catalogue/count_names.py $(DATA)
	$(BIN)/python tools/catalogue/train.py $(DATA)

encoder: setup-train
	PYTHONPATH=tools $(BIN)/python -m encoder.build $(DATA)

train: setup
	$(BIN)/python tools/it/train.py $(DATA)
	$(BIN)/python tools/train_models.py $(DATA)
	$(BIN)/python tools/catalogue/train.py $(DATA)

# make data [DATA=folder] [CORPUS=files-or-folders] [KEEP_DIFFERENT=1]
data: $(VENV)/.installed
	$(BIN)/python tools/fetch_data.py $(DATA) $(if $(KEEP_DIFFERENT),--keep-different) \
		$(if $(CORPUS),--corpus $(CORPUS)) $(OPTIONS)

# make score [SPLIT=dev] [PARTS="coreference gender speakers it search catalogue corrections litbank craft"]
score: setup $(if $(filter litbank craft,$(or $(PARTS),litbank)),setup-train)
	$(BIN)/python tools/figures.py $(DATA) $(PARTS) --split $(or $(SPLIT),test)
	$(BIN)/python tools/summary.py

papers: setup
	$(BIN)/python tools/papers/compare.py $(DATA)

NEWS ?= $(or $(wildcard $(DATA)/corpus/own.jsonl.zst),$(DATA)/corpus/allsides_news.jsonl.zst)

bench: setup
	$(BIN)/python tools/bench/bench_index.py $(NEWS) --write
	$(BIN)/python tools/bench/bench_pipeline.py $(NEWS) --write
	$(BIN)/python tools/bench/bench_commands.py --write
	$(BIN)/python tools/bench/bench_run.py $(NEWS) --write
	$(BIN)/python tools/bench/bench_serve.py $(NEWS) --write
	$(BIN)/python tools/bench/bench_catalogue.py $(NEWS) --write
	rm -rf build/bench-update && mkdir -p build
	$(BIN)/python tools/bench/bench_update.py $(NEWS) --chars 300 --fast --keep build/bench-update
	$(BIN)/python tools/bench/bench_corrections.py build/bench-update/fresh --fast --write
	$(BIN)/python tools/summary.py

# make bundle [INDEX=folder] [MODEL=folder] [LUCENE=1] [LM=1] [FORCE=1]
BUNDLE ?= dist/corefine-bundle.tar

bundle: model
	$(BIN)/python tools/bundle.py "$(BUNDLE)" $(if $(INDEX),--index "$(INDEX)") $(if $(MODEL),--model "$(MODEL)") \
		$(if $(LUCENE),--lucene) $(if $(LM),--lm) $(if $(FORCE),--force)
