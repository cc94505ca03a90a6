PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: serve test lint wheel-check model model-news model-world accuracy benchmark needs-data

serve: $(VENV)/.serve
	$(BIN)/samestory serve $(ARGS)

test: $(VENV)/.dev
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

wheel-check: $(VENV)/.dev
	bash .ci/wheel-check $(BIN)/python

EVENTS = $(addprefix $(DATA)/events/,ecbplus gvc allsides wikinews_sources gva)
LANGUAGES = $(addprefix $(DATA)/languages/,semeval_within semeval_across sohu)
TOPICS = $(addprefix $(DATA)/topics/,huffpost sib200) training/news/topic_seeds.csv
UNSEEN_TOPICS = $(addprefix $(DATA)/topics/,bbc inshorts)
TRAIN = $(BIN)/samestory train --credits training/news/credits.json --no-report --device cpu
background = $(foreach each,$(1),--background $(DATA)/$(each)/articles.jsonl.gz)
# To train the encoder anew: python -m training.encoder.shipped DATA FILE, then make model-news DELTA=FILE.
DELTA ?= models/news/granular/delta.safetensors

model: model-news model-world

# wikinews_sources and gva have only a test split, so they are reported on and never fitted.
# The topic task also learns from the articles of the event sets, and reads more tokens.
model-news: needs-data $(VENV)/.serve
	$(TRAIN) $(EVENTS) $(DATA)/topics/huffpost $(DATA)/topics/uci $(filter-out %/huffpost,$(TOPICS)) \
		$(addprefix --validate-on ,$(UNSEEN_TOPICS)) --out build/news-topics
	$(TRAIN) $(EVENTS) --base build/news-topics --delta $(DELTA) --max-tokens 64 --long-tokens 40 \
		--paper-tokens 256 $(call background,stream/uci topics/huffpost) --out models/news

model-world: needs-data $(VENV)/.serve
	$(TRAIN) $(EVENTS) $(addprefix --validate-on ,$(LANGUAGES)) --max-tokens 64 \
		--encoder paraphrase-multilingual-MiniLM-L12-v2 $(call background,stream/uci languages/ntrex) \
		--out build/world-events
	$(TRAIN) $(TOPICS) $(addprefix --validate-on ,$(UNSEEN_TOPICS)) --max-tokens 64 \
		--base build/world-events --out models/world

accuracy: needs-data $(VENV)/.serve
	$(BIN)/samestory evaluate models/news $(EVENTS) $(UNSEEN_TOPICS) --view headlines \
		--view headline_and_article --cases tests/tricky_pairs.jsonl --floors .ci/floors.json $(ARGS)
	$(BIN)/samestory evaluate models/world $(DATA)/events/gva $(filter-out %/sohu,$(LANGUAGES)) \
		$(DATA)/topics/inshorts --floors .ci/floors.json $(ARGS)

benchmark: needs-data $(VENV)/.dev
	$(BIN)/python -m benchmarks.serving $(DATA) $(ARGS)

needs-data:
	@test -d "$(DATA)/events" || { echo "Set DATA to the data folder; see docs/accuracy.md." >&2; exit 1; }

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.serve: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable ".[dev]"
	touch $@ $(VENV)/.serve
