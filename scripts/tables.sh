#!/bin/sh
# Measures everything again and replaces the committed tables. The results are taken in obj/, so
# that those in benchmarks/ stay as they are.
set -euf
cd "$(dirname "$0")/.."
root=$PWD
sigm4() { "$root/.venv/bin/python" -m mupq "$@"; }
bench() { sigm4 bench --no-aio "$@"; }

variants='*-fy *-qo'
level_1='ml-dsa-44 perk-128-*-[35] cross-*-1-* qruov-1-*'
keys_that_fit='qruov-1-q127-l3 qruov-1-q31-l3' # the flash, once they are prepared
only_speed='--nohashing --nostack --nosize'

rm -rf obj/tables obj/scratch
mkdir -p obj/tables obj/scratch

cd "$root/obj/tables"
bench --exclude $variants --iterations 10 --nohashing
bench --exclude $variants --nostack --nospeed --nosize
bench $variants --impl m4 --iterations 10 --nohashing
bench $level_1 --impl 'm4*' --iterations 10 --clock 168 $only_speed
# ML-DSA's time to sign varies too much for ten rounds.
bench 'ml-dsa-*' --iterations 1000 $only_speed
bench ml-dsa-44 --impl 'm4*' --iterations 1000 --clock 168 $only_speed
for clock in 24 168; do
    bench 'ml-dsa-*' --impl 'm4*' --prepared --iterations 1000 --clock $clock $only_speed
    bench $keys_that_fit --impl m4 --prepared --iterations 10 --clock $clock $only_speed
done
bench 'ml-dsa-*' $keys_that_fit --impl 'm4*' --prepared --nospeed --nohashing
sigm4 profile --exclude $variants --impl 'm4*' --ram 256 --summary profiles.csv >profiles.txt
sigm4 profile $variants --impl m4 --summary variants.csv >>profiles.txt
tail -n +2 variants.csv >>profiles.csv
sigm4 tables md >benchmarks.md
sigm4 tables csv >benchmarks.csv

cd "$root/obj/scratch"
for bytes in 0 8192 16384 32768 65536 131072 294912; do
    bench perk-128-fast-3 cross-rsdpg-1-fast --impl m4 --iterations 10 --nohashing --nosize \
        --ram 384 --scratch $bytes
done
sigm4 tables csv >scratch.csv

cd "$root"
mv obj/tables/benchmarks.md obj/tables/benchmarks.csv .
mv obj/tables/profiles.csv mupq/data/
mv obj/scratch/scratch.csv docs/
sh scripts/charts.sh
