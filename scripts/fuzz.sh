#!/usr/bin/env bash
# Fuzzes the reader $1 for $2 seconds, starting from the project's own files. ./dev fuzz runs it.
set -euo pipefail
work=build/fuzz/$1
mkdir -p "$work/corpus" "$work/scratch"
case $1 in
  policy) seeds=(tests/fixtures/*/*policy.safetensors) ;;
  checkpoint) seeds=(tests/fixtures/*/checkpoint.safetensors) ;;
  formula) sed -n 's/^[a-z0-9_]*: //p' suites/*-zones.txt | split --lines 1 - "$work/corpus/seed" && seeds=() ;;
  world) seeds=(worlds/* examples/*.toml) ;;
  suite) seeds=(suites/paper-zones.txt suites/overlap-zones.txt) ;;
  study) seeds=(tests/fuzz/seeds/study-*) ;;  # the bundled ones have too many formulas to compile
esac
[ ${#seeds[@]} -eq 0 ] || cp --backup=numbered "${seeds[@]}" "$work/corpus"

status=0
TMPDIR=$PWD/$work/scratch GENZ_READER=$1 build/fuzz/tests/genz_fuzz "$work/corpus" -max_total_time="$2" -timeout=120 \
  -rss_limit_mb=6000 -artifact_prefix="$work/" > "$work/log" 2>&1 || status=$?
rm -rf "$work/scratch"
echo "$1: $(tail -n 1 "$work/log")"
exit $status
