# docs/building.md lists the targets and the variables. Those of pqm4 go to a plan in Python, which
# needs only the standard library.

PYTHON ?= python3
SIGM4 := .venv/bin/python -m mupq
# One worker more than there are cores, since a board on a desk makes its tests wait.
PYTEST = .venv/bin/python -m pytest -n $$(($$(nproc) + 1)) --dist loadgroup
QUICKSTART := ml-dsa-44 perk-128-fast-3 cross-rsdp-1-fast qruov-1-q127-l3 --impl m4

OURS := setup setup-dev quickstart lint check check-full tables charts perm-tables clean
PLANNED := $(filter-out $(OURS),$(or $(MAKECMDGOALS),all))
.DEFAULT_GOAL := all
.PHONY: $(OURS) $(PLANNED) planned

$(PLANNED): planned ; @:
planned: $(filter clean,$(MAKECMDGOALS))
	@$(PYTHON) -S -m mupq.building.goals $(PLANNED)

clean:
	rm -rf elf bin bin-host obj compile_commands.json

setup:
	@sh scripts/setup.sh

setup-dev:
	@sh scripts/setup.sh dev

quickstart: setup
	$(SIGM4) kat $(QUICKSTART)
	$(SIGM4) bench $(QUICKSTART)

lint: setup-dev
	.venv/bin/python scripts/lint.py

# A test that hangs ends the run after five minutes, and shows where it stands.
check: lint
	$(PYTEST) -o faulthandler_timeout=300 -o faulthandler_exit_on_timeout=true --max-worker-restart=0

check-full: lint
	$(PYTEST) -m '' --part $(or $(PART),1/1)

tables charts perm-tables: setup
	sh scripts/$@.sh
