PYTHON ?= python3
BIN := .venv/bin
BIOME := @biomejs/biome@2.6.12
CORE := first_visit or numbers_follow or keys_and_typing or cannot_be_read or an_upload_opens or keeps_its_filter
PIN := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate pyproject.toml
LOWEST := $(BIN)/uv pip install --quiet --no-config --python .venv/lowest/bin/python
AT_LOWEST := api predictions metrics/test_sweep.py store/test_tables.py test_command.py browser/test_hosts.py

.PHONY: run test lint benchmark demo firefox spark lowest pins browser

run: .venv/run.done
	$(BIN)/python cli.py $(ARGS)

test: browser
	$(BIN)/python -m pytest --numprocesses auto --dist worksteal $(ARGS)

lint: .venv/dev.done
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	mkdir -p .venv/mypy && ln -sfn ../.. .venv/mypy/cutline
	$(BIN)/mypy
	npx --yes $(BIOME) lint --error-on-warnings components

benchmark: browser
	$(BIN)/uv pip install --quiet --python $(BIN)/python --group baselines
	$(BIN)/python -m benchmarks $(ARGS)

# With Playwright 1.57, as later ones send a command that Debian's Firefox lacks.
firefox: .venv/dev.done
	$(BIN)/uv pip install --quiet --python $(BIN)/python --target .venv/for-firefox 'playwright==1.57.*'
	CUTLINE_FIREFOX=$$(command -v firefox-esr || command -v firefox) PYTHONPATH=.venv/for-firefox \
	$(BIN)/python -m pytest $(addprefix tests/browser/test_,dashboard.py decide.py loading.py owners.py) -k "$(CORE)"

demo: browser
	$(BIN)/python -m docs.demo

spark: .venv/dev.done
	$(BIN)/uv pip install --quiet --python $(BIN)/python --group spark

# Each dependency at the lowest version that pyproject.toml allows. Left out: what needs Jupyter, or a newer Streamlit
# (the dashboard, and components under AppTest), and slow simulations.
lowest: browser
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python .venv/lowest
	$(LOWEST) --resolution lowest-direct --editable '.[notebook]'
	$(LOWEST) $$(grep -oE '^(duckdb|hypothesis|openpyxl|playwright|pytest|pytest-xdist)==[^ ]+' requirements-dev.txt)
	.venv/lowest/bin/python -m pytest --numprocesses auto --dist worksteal $(addprefix tests/,$(AT_LOWEST)) \
	-k "not (open_starts or cached_result or nbconvert or jupyterlab or hub or seldom)"

pins: .venv/dev.done
	sed -i.old '/^-e /d' requirements-dev.txt && rm requirements-dev.txt.old
	$(PIN) --group dev --output-file requirements-dev.txt
	$(PIN) --constraints requirements-dev.txt --output-file requirements.txt
	for file in requirements.txt requirements-dev.txt; do echo '-e .' >> $$file; done

browser: .venv/dev.done
	@test -n "$$CUTLINE_CHROMIUM" || command -v chromium-headless-shell \
	|| { test "$$(id -u)" = 0 && apt-get update -qq && apt-get install -y -qq chromium-headless-shell; } \
	|| command -v chromium || command -v chromium-browser || command -v google-chrome \
	|| $(BIN)/python -m playwright install chromium

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Cutline needs Python 3.11 or newer.")'
	$(PYTHON) -m venv .venv

.venv/run.done: requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --requirement $<
	touch $@

.venv/dev.done: requirements-dev.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --requirement $<
	touch $@
