#!/usr/bin/env bash
# Fuzzes the case reader with the runner, and the reader of a worker's answers, side by side for
# SECONDS (900), under ASan and UBSan.
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

need_packages "${build_packages[@]}" clang-19 libclang-rt-19-dev
build fuzz case_fuzzer answer_fuzzer

cd "$root/build/fuzz"
mkdir -p corpus answers
cp "$root"/runner/tests/answers*.txt answers
split --lines=1 --suffix-length=3 <(cat "$root"/properties/regressions/{.,types}/*.jsonl \
  "$root"/properties/regressions/kernels/*.json) corpus/case-
# Seeds from different folders share names.
cp --backup=numbered "$root"/properties/regressions/{.,types}/*.json "$root"/libraries/*/known/*.json corpus
grep -ohE '"[a-z0-9_ ]+":?' "$root"/properties/regressions/{.,types,kernels}/*.json answers/answers*.txt |
  sort -u | sed 's/"/\\"/g; s/.*/"&"/' >words
printf '"%s"\n' -1 2147483648 4294967295 4294967296 9223372036854775807 -9223372036854775808 >>words
flags=(-max_total_time="${1:-900}" -max_len=4096 -timeout=20 -dict=words -print_final_stats=1)
runner/answer_fuzzer "${flags[@]}" answers 2>answers.log &
trap 'kill $! 2>/dev/null || true' EXIT
runner/case_fuzzer "${flags[@]}" corpus
status=0
wait $! || status=$?
tail -n 30 answers.log
exit $status
