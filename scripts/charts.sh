#!/bin/sh
# Draws the charts, and derives the manual's tables, from the committed measurements.
set -eu
cd "$(dirname "$0")/.."
.venv/bin/python -m mupq chart ml-dsa-44 perk-128-fast-3 cross-rsdp-1-fast --results benchmarks.csv \
    --output docs/cycles-and-stack.svg --table docs/figures.md
.venv/bin/python -m mupq chart --results docs/scratch.csv --against scratch --output docs/scratch.svg
.venv/bin/python docs/update_figures.py
