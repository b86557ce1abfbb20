#!/bin/sh
# Measures the permutation library again. The host's figures want an idle machine.
set -eu
cd "$(dirname "$0")/.."
mkdir -p obj/perm
for platform in virtual host; do
    .venv/bin/python -m mupq bench-perm -p $platform --output obj/perm >obj/perm.md
    mv obj/perm.md docs/perm-$platform.md
    mv obj/perm/perm-$platform.svg docs/
done
