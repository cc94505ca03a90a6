PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile

.PHONY: serve test test-all lint wheel-check image-check model model-news model-world translations accuracy benchmark needs-data

serve: $(VENV)/.serve
	$(BIN)/samestory serve $(ARGS)

test: $(VENV)/.dev
	$(PYTEST) -m "not slow" $(ARGS)

test-all: $(VENV)/.dev
	$(PYTEST) $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

wheel-check: $(VENV)/.dev
	bash .ci/wheel-check $(BIN)/python

image-check: $(VENV)/.dev
	bash .ci/image-check $(BIN)/python

range-check-%:
	bash .ci/range-check $*

NEWS = training/samestory_training/news
FEEDS = $(DATA)/developments/uci build/rss_2026.jsonl $(NEWS)/written_feed.csv
EVENTS = $(addprefix $(DATA)/events/,ecbplus gvc allsides wikinews_sources gva)
LANGUAGES = $(addprefix $(DATA)/languages/,semeval_within semeval_across sohu)
HEADLINES = build/rss_pl_headlines.jsonl
ACROSS = build/rss_across.jsonl
SHORT_PAIRS = $(HEADLINES) build/German_headlines.jsonl $(ACROSS)
TOPICS = $(addprefix $(DATA)/topics/,huffpost sib200) $(NEWS)/topic_seeds.csv
UNSEEN_TOPICS = $(addprefix $(DATA)/topics/,bbc inshorts)
TRAIN = $(BIN)/samestory train --credits $(NEWS)/credits.json --no-report --device cpu
background = $(foreach each,$(1),--background $(DATA)/$(each)/articles.jsonl.gz)
# To train the encoder anew: python -m samestory_training.encoder.shipped DATA FILE, then make model-news DELTA=FILE.
DELTA ?= models/news/granular/delta.safetensors

model: model-news model-world

# wikinews_sources and gva have only a test split, so they are reported on and never fitted.
# The topic task also learns from the articles of the event sets, and reads more tokens.
model-news: needs-data build/rss_2026.jsonl $(VENV)/.serve
	$(TRAIN) $(EVENTS) $(DATA)/topics/huffpost $(DATA)/topics/uci $(filter-out %/huffpost,$(TOPICS)) \
		$(addprefix --validate-on ,$(UNSEEN_TOPICS)) --out build/news-topics
	$(TRAIN) $(EVENTS) --base build/news-topics --delta $(DELTA) --max-tokens 64 --long-tokens 40 \
		--paper-tokens 256 $(call background,stream/uci topics/huffpost) --out build/news-pairs
	$(TRAIN) $(FEEDS) --validate-on $(DATA)/developments/rss_en --base build/news-pairs --out models/news

model-world: needs-data build/rss_2026.jsonl $(SHORT_PAIRS) $(VENV)/.serve
	SAMESTORY_INT8=on $(TRAIN) $(EVENTS) $(addprefix --validate-on ,$(LANGUAGES) $(SHORT_PAIRS)) \
		--max-tokens 64 --encoder paraphrase-multilingual-MiniLM-L12-v2 $(call background,stream/uci languages/ntrex) \
		--out build/world-events
	$(TRAIN) $(TOPICS) $(addprefix --validate-on ,$(UNSEEN_TOPICS)) --max-tokens 64 \
		--base build/world-events --out build/world-pairs
	SAMESTORY_INT8=on $(TRAIN) $(FEEDS) --validate-on $(DATA)/developments/rss_pl \
		--base build/world-pairs --out models/world

build/rss_2026.jsonl: $(NEWS)/rss_labels.csv $(VENV)/.serve
	$(BIN)/python -m samestory_training.news.rss_feed $(DATA) $@

$(HEADLINES): $(NEWS)/headline_pairs.py $(VENV)/.serve
	$(BIN)/python -m samestory_training.news.headline_pairs $(DATA)/developments/rss_pl $@

$(ACROSS): $(NEWS)/rss_across.csv $(VENV)/.serve
	$(BIN)/python -m samestory_training.news.rss_across $(DATA) $@

translations: needs-data build/German_headlines.jsonl build/French_headlines.jsonl

build/%_headlines.jsonl: $(NEWS)/headline_pairs.py $(VENV)/.dev
	$(BIN)/python -m samestory_training.news.headline_pairs $(DATA)/developments/rss_en $@ --translate-to $*

accuracy: needs-data $(HEADLINES) $(ACROSS) $(VENV)/.serve
	$(BIN)/samestory evaluate models/news $(EVENTS) $(UNSEEN_TOPICS) --view headlines \
		--view headline_and_article --cases tests/tricky_pairs.jsonl --floors .ci/floors.json $(ARGS)
	$(BIN)/samestory evaluate models/world $(DATA)/events/gva $(filter-out %/sohu,$(LANGUAGES)) $(HEADLINES) \
		$(ACROSS) $(DATA)/topics/inshorts --floors .ci/floors.json $(ARGS)

benchmark: needs-data $(VENV)/.dev
	$(BIN)/python -m benchmarks.serving $(DATA) $(ARGS)

needs-data:
	@test -d "$(DATA)/events" || { echo "Set DATA to the data folder; see docs/internals/accuracy.md." >&2; exit 1; }

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.serve: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable .
	touch $@

$(VENV)/.dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(PIP) --editable ".[dev]" --editable client
	touch $@ $(VENV)/.serve
