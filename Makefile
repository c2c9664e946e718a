PYTHON ?= python3
VENV ?= .venv
LOWEST ?= .venv-lowest
NEWEST ?= .venv-newest
NEWEST_PYTHON ?= python3.14
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip install --quiet

.PHONY: demo records test web check coverage docs browser package lowest newest proofs soak shelf mutants bench search strength evaluation reach differences faults intervals

demo: $(VENV)/.core
	$(BIN)/python examples/play_a_match.py

test: $(VENV)/.test
	$(BIN)/pytest -q -n auto --dist worksteal $(PYTEST_ARGS)

web: $(VENV)/.web
	$(BIN)/python -m examples.web.server $(WEB_ARGS)

check: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	$(BIN)/lint-imports

# After `make test PYTEST_ARGS=--cov`.
coverage: $(VENV)/.test
	$(BIN)/coverage report --fail-under=100 --include='*/queens/_engine/*'
	$(BIN)/coverage report --fail-under=95

# After a name, an option or a field is added, or an example changes. No name may leave the list.
records: $(VENV)/.test
	$(BIN)/python -m tests.package.test_public_api
	$(BIN)/python -m tests.formats.test_documents
	$(BIN)/python -m tests.test_manual

docs: $(VENV)/.dev
	$(BIN)/sphinx-build -q -W --keep-going docs build/docs

browser: $(VENV)/.dev
	$(BIN)/pytest -q tests/web/in_chromium.py

package: $(VENV)/.dev
	$(BIN)/pytest -q tests/package/installed.py

# The tests, on the oldest releases that pyproject.toml allows and that have a wheel for $(PYTHON).
lowest: export VIRTUAL_ENV := $(LOWEST)
lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python -m pip install --quiet uv
	$(LOWEST)/bin/uv pip compile --quiet pyproject.toml --all-extras --group web --no-deps \
		--resolution lowest-direct --only-binary :all: -o $(LOWEST)/bounds.txt
	$(LOWEST)/bin/uv pip install --quiet --editable . --group test -r $(LOWEST)/bounds.txt
	$(LOWEST)/bin/pytest -q -n auto --dist worksteal $(PYTEST_ARGS)

# The engine, rules, files and workers on the newest Python. Add new ones to the classifiers too.
newest:
	$(MAKE) test VENV=$(NEWEST) PYTHON=$(NEWEST_PYTHON) \
		PYTEST_ARGS="tests/engine tests/rules tests/variant tests/formats tests/simulation"

proofs: $(VENV)/.test
	$(BIN)/pytest -q -n auto --dist worksteal -m proof

soak: $(VENV)/.test
	$(BIN)/python -m tests.reference.compare
	$(BIN)/python -m tests.reference.test_demands 1000000
	$(BIN)/python -m tests.reference.test_large_hands 10000

shelf: $(VENV)/.test
	$(BIN)/python -m tests.rules.test_soundness

# A mutant may fill the memory before it is timed out.
mutants: $(VENV)/.mutants
	rm -rf mutants
	ulimit -v 3000000; $(BIN)/mutmut run
	$(BIN)/mutmut results

bench: $(VENV)/.bench
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.calls

search: $(VENV)/.test
	$(BIN)/python -m benchmarks.search

strength: $(VENV)/.core
	$(BIN)/python -m benchmarks.strength

evaluation: $(VENV)/.test $(VENV)/.bench
	$(BIN)/python -m benchmarks.evaluation

reach: $(VENV)/.test
	$(BIN)/python -m benchmarks.reach

differences: $(VENV)/.test
	$(BIN)/python -m benchmarks.differences

faults: $(VENV)/.test
	$(BIN)/python -m benchmarks.faults

intervals: $(VENV)/.core
	$(BIN)/python -m benchmarks.intervals

# Each target installs only what it needs. Dependency groups came with pip 25.1.
$(VENV)/.core: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(PIP) 'pip>=25.1'
	$(PIP) --editable .
	touch $@

$(VENV)/.web $(VENV)/.bench: $(VENV)/.%: $(VENV)/.core
	$(PIP) --group $*
	touch $@

$(VENV)/.test: $(VENV)/.core
	$(PIP) --editable '.[cli,plot,rl,testing]' --group test
	touch $@

$(VENV)/.dev $(VENV)/.mutants: $(VENV)/.%: $(VENV)/.test
	$(PIP) --group $*
	touch $@
