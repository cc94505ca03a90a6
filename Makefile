PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
PIP := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: serve test lint wheel-check model accuracy benchmark needs-data

serve: $(VENV)/.serve
	$(BIN)/samestory serve $(ARGS)

test: $(VENV)/.dev
	$(BIN)/pytest $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

wheel-check: $(VENV)/.dev
	bash .ci/wheel-check $(BIN)/python

EVENTS = $(addprefix $(DATA)/events/,ecbplus gvc allsides wikinews_sources gva)

# wikinews_sources and gva have only a test split, so they are reported on and never fitted.
model: needs-data $(VENV)/.serve
	$(BIN)/samestory train $(EVENTS) $(addprefix $(DATA)/topics/,huffpost uci sib200) \
		training/news/topic_seeds.csv --validate-on $(DATA)/topics/bbc --validate-on $(DATA)/topics/inshorts \
		--credits training/news/credits.json --no-report --device cpu --out models/news

accuracy: needs-data $(VENV)/.serve
	$(BIN)/samestory evaluate models/news $(EVENTS) $(DATA)/topics/bbc $(DATA)/topics/inshorts \
		--cases tests/tricky_pairs.jsonl --floors .ci/floors.json $(ARGS)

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
