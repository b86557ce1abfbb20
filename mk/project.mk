# Set-up, checks and the committed tables.

PYTHON_IN_VENV := .venv/bin/python
SIGM4 := $(PYTHON_IN_VENV) -m mupq
QUICKSTART_SCHEMES := ml-dsa-44 perk-128-fast-3 cross-rsdp-1-fast qruov-1-q127-l3
CHARTED_SCHEMES := $(filter-out qruov-%,$(QUICKSTART_SCHEMES))
C_FILES = $(filter-out common/thumb.h common/keccak/keccak_lane_macros.h,$(shell find boot common crypto_sign examples host mupq tests virtual-board -name build -prune -o -name '*.[ch]' -print))

.PHONY: setup setup-dev quickstart lint check check-full tables charts perm-tables
setup:
	@sh mk/setup.sh

setup-dev:
	@sh mk/setup.sh dev

quickstart: setup
	$(SIGM4) kat $(QUICKSTART_SCHEMES) --impl m4
	$(SIGM4) bench $(QUICKSTART_SCHEMES) --impl m4

# The compilers' part of linting is in the tests, which build everything with -Werror.
lint: setup-dev
	$(PYTHON_IN_VENV) -m ruff check .
	$(PYTHON_IN_VENV) -m ruff format --check .
	$(PYTHON_IN_VENV) -m mypy mupq *.py common/keccak/m4/*.py docs/*.py
	.venv/bin/lint-imports --no-cache
	@echo clang-format; clang-format --dry-run --Werror $(C_FILES)
	@echo cppcheck; $(CPPCHECK) '-D_Noreturn=__attribute__((noreturn))' -Ivirtual-board virtual-board
	@$(CPPCHECK) -Ihost -DSIGM4_SETS= -DOPENSSL_VERSION_NUMBER=0x30500000 -ihost/library/calls.c \
	    -ihost/library/public_key.c host
	@$(foreach p,$(LINTED),$(CPPCHECK) $($(p).includes:%=-I%) $($(p).HOST_sources) &&) true
	@$(foreach p,$(LINTED),$(CPPCHECK) -Ihost/library $($(p).includes:%=-I%) \
	    $(or $($($(p).family).public_key_source),host/library/public_key.c) &&) true
	@$(CPPCHECK) $(HAL_FLAGS) -DMAIN_SEED=0 -DMAIN_ROUNDS=1 $($(firstword $(LINTED)).includes:%=-I%) common/hal common/keccak \
	    common/pqm4 common/sha2 common/aes -imupq/firmware/perm -imupq/firmware/crypto_kem mupq/firmware
	@$(CPPCHECK) -Iboot -Icommon/sha2 $(crypto_sign/ml-dsa-44/m4stack.includes:%=-I%) boot examples/secure-boot \
	    -Iexamples/discovery -DVERSION='""' -Itests/boot/stand-ins -DMCUBOOT_IMAGE_ACCESS_HOOKS \
	    -DMCUBOOT_VALIDATE_PRIMARY_SLOT -DMCUBOOT_HW_ROLLBACK_PROT -DMCUBOOT_SWAP_USING_OFFSET
	@$(CPPCHECK) -DMAIN_SEED=0 -DMAIN_ROUNDS=1 -Itests/toy-kem mupq/firmware/crypto_kem
	@$(CPPCHECK) $(crypto_sign/perk-256-short-5-fy/m4.includes:%=-I%) common/perm/m4 common/perm/avx2 \
	    mupq/firmware/perm

# Each manifest names implementations that between them reach every branch of the preprocessor.
LINTED = $(foreach f,$(FAMILIES),$(addprefix $(dir $($(f).folder)),$(or $($(f).linted),$($(f).sample:%=%/ref))))
CPPCHECK := cppcheck --quiet --error-exitcode=1 --std=c11 --enable=warning,portability \
            --inline-suppr -D__GNUC__ -DMUPQ_NAMESPACE= -DMUPQ_ITERATIONS=1 $(SHARED_CPPFLAGS)

check: lint
	$(PYTHON_IN_VENV) -m pytest -n auto --dist loadgroup

check-full: check
	$(PYTHON_IN_VENV) -m pytest -n auto -m long

# From new results alone, taken in obj/ so that those in benchmarks/ stay as they are.
IN_TABLES := cd obj/tables && ../../$(SIGM4)
IN_SCRATCH := cd obj/scratch && ../../$(SIGM4)
VARIANTS_GLOBS = $(foreach f,$(FAMILIES),$($(f).variants:%='*-%'))
VARYING_GLOBS := 'ml-dsa-*' # whose time to sign varies too much for ten rounds
LEVEL_1_GLOBS := ml-dsa-44 'perk-128-*-[35]' 'cross-*-1-*' 'qruov-1-*'
SCRATCH_AMOUNTS := 0 8192 16384 32768 65536 131072 294912

tables: setup
	rm -rf obj/tables obj/scratch && mkdir -p obj/tables obj/scratch
	$(IN_TABLES) bench --exclude $(VARIANTS_GLOBS) --no-aio --iterations 10 --nohashing
	$(IN_TABLES) bench --exclude $(VARIANTS_GLOBS) --no-aio --nostack --nospeed --nosize
	$(IN_TABLES) bench $(VARIANTS_GLOBS) --impl m4 --no-aio --iterations 10 --nohashing
	$(IN_TABLES) bench $(LEVEL_1_GLOBS) --impl 'm4*' --no-aio --iterations 10 --clock 168 \
	    --nohashing --nostack --nosize
	$(IN_TABLES) bench $(VARYING_GLOBS) --no-aio --iterations 1000 --nohashing --nostack --nosize
	$(IN_TABLES) bench ml-dsa-44 --impl 'm4*' --no-aio --iterations 1000 --clock 168 \
	    --nohashing --nostack --nosize
	$(IN_TABLES) profile --exclude $(VARIANTS_GLOBS) --impl 'm4*' --ram 256 --summary profiles.csv >profiles.txt
	$(IN_TABLES) profile $(VARIANTS_GLOBS) --impl m4 --summary variants.csv >>profiles.txt
	tail -n +2 obj/tables/variants.csv >>obj/tables/profiles.csv
	$(IN_TABLES) tables md >benchmarks.md
	$(IN_TABLES) tables csv >benchmarks.csv
	for bytes in $(SCRATCH_AMOUNTS); do ($(IN_SCRATCH) bench perk-128-fast-3 cross-rsdpg-1-fast \
	    --impl m4 --no-aio --iterations 10 --nohashing --nosize --ram 384 --scratch $$bytes) || exit; done
	$(IN_SCRATCH) tables csv >scratch.csv
	mv obj/tables/benchmarks.md obj/tables/benchmarks.csv .
	mv obj/tables/profiles.csv mupq/data/
	mv obj/scratch/scratch.csv docs/
	$(MAKE) charts

charts: setup
	$(SIGM4) chart $(CHARTED_SCHEMES) --results benchmarks.csv --output docs/cycles-and-stack.svg \
	    --table docs/figures.md
	$(SIGM4) chart --results docs/scratch.csv --against scratch --output docs/scratch.svg
	$(PYTHON_IN_VENV) docs/update_figures.py

# The host's figures want an idle machine.
perm-tables: setup
	mkdir -p obj/perm
	for platform in virtual host; do \
	    $(SIGM4) bench-perm -p $$platform --output obj/perm >obj/perm.md || exit; \
	    mv obj/perm.md docs/perm-$$platform.md && mv obj/perm/perm-$$platform.svg docs/; done
