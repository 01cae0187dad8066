PYTHON ?= python3
export PYTHON
# Otherwise each of the tests' many processes would compile the source afresh.
unexport PYTHONDONTWRITEBYTECODE
BIN := .venv/bin
NEED := infra/setup/need
PINS := infra/setup/requirements.txt
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c $(PINS)

.PHONY: run test programs lint lowest cards vision studies bench bench-history bench-scale bench-upgrade chaos sim power-cut cluster schemas pages pins

run: .venv/run .venv/bots ## Host games. Pass options like this: make run ARGS=--host
	@exec $(BIN)/dixit-host up $(ARGS)

test: .venv/dev infra/web/node_modules programs ## Run every test, on a real NATS server and a real browser
	$(BIN)/pytest -n 3 --dist loadfile $(ARGS)

programs: infra/web/node_modules
	@$(NEED) chromium firefox-esr nginx openssl ps curl jq promtool systemd-analyze \
		fonts-noto-core fonts-noto-cjk

lint: .venv/dev infra/web/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	npm --prefix infra/web run --silent check

lowest: .venv/dev ## Play a game with the oldest libraries that pyproject.toml allows
	@$(BIN)/uv venv -q --clear --python $(BIN)/python .venv/lowest
	@$(BIN)/uv pip install -q --python .venv/lowest --resolution lowest-direct \
		--only-binary :all: --no-binary nkeys -e '.[bots]'
	@.venv/lowest/bin/python infra/setup/try_out.py

cards: .venv/run ## Render the built-in decks from infra/art; ARGS may name some cards
	@$(NEED) rsvg-convert
	$(BIN)/python -m infra.art.render $(ARGS)

vision: .venv/bots ## Let bots see pictures: installs PyTorch, and they fetch a model of 1.5 GB
	$(INSTALL) -e '.[vision]'

studies: vision ## Study the built-in decks afresh, after changing a card or the bots' phrasebook
	$(BIN)/python infra/setup/study.py

bench: .venv/dev infra/bench/driver/node_modules ## Measure against boardgame.io
	@$(NEED) chromium strace
	@$(BIN)/python -m infra.bench.versus $(ARGS)

bench-history: .venv/dev infra/bench/driver/node_modules ## Measure with 100,000 games stored
	@$(BIN)/python -m infra.bench.turnover
	@$(BIN)/python -m infra.bench.history $(ARGS)

bench-scale: .venv/dev infra/bench/driver/node_modules ## Measure floods, a second instance, a failover
	@$(BIN)/python -m infra.bench.noisy
	@$(BIN)/python -m infra.bench.instances $(ARGS)

bench-upgrade: .venv/dev ## Measure waits while a cluster is restarted in turn, or an instance is frozen
	@$(NEED) nginx
	@$(BIN)/python -m infra.bench.upgrade $(ARGS)

chaos: .venv/dev ## Play on a cluster under faults, then check that nothing was lost
	@[ "$$(uname) $$(id -u)" != "Linux 0" ] || $(NEED) ip mount nsenter unshare
	@$(BIN)/python -m infra.chaos $(ARGS)

sim: .venv/dev ## Run the services on a virtual clock under faults, and check the invariants
	@$(BIN)/python -m infra.sim $(ARGS)

power-cut: .venv/dev ## Cut a busy host's power, then look for all that it accepted
	@$(NEED) mkfs.ext4 strace
	@$(BIN)/python -m infra.power_cut $(ARGS)

cluster: .venv/run ## Three NATS nodes and two of every service, on loopback
	@exec $(BIN)/python -m infra.cluster.local

schemas: .venv/dev ## Generate the contracts in schemas/ afresh
	$(BIN)/python -m infra.contract

pages: infra/web/node_modules ## Bundle the pages afresh, after a change to a script or style
	npm --prefix infra/web run --silent bundle

pins: .venv/dev ## Pin the dependencies in pyproject.toml afresh
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --extra dev --extra bots -o $(PINS)

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or later is needed. Name one like this: make PYTHON=python3.12"; exit 1; }
	@$(NEED) venv
	$(PYTHON) -m venv .venv

.venv/run: pyproject.toml $(PINS) | $(BIN)/python
	@echo "Installing dixit-host and its pinned dependencies into .venv"
	@$(INSTALL) -e .
	@touch $@

.venv/bots: .venv/run
	@$(INSTALL) -e '.[bots]' || \
		echo "The bots' language model cannot run here. They will use the cards' written clues."
	@touch $@

.venv/dev: pyproject.toml $(PINS) | $(BIN)/python
	@echo "Installing dixit-host and the pinned tools for testing into .venv"
	@$(INSTALL) uv
	@$(BIN)/uv pip install --quiet --python $(BIN)/python -c $(PINS) -e '.[bots,dev]'
	@touch .venv/run .venv/bots $@

%/node_modules: %/package-lock.json
	@$(NEED) node npm
	npm --prefix $* ci --silent --no-audit --no-fund
	@touch $@
