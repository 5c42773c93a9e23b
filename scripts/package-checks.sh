# Shared by check-package and check-git-url, after common.sh.
# shellcheck shell=bash disable=SC2034,SC2154

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
example_options=(-G Ninja --log-level=WARNING -DCMAKE_BUILD_TYPE=Release
  "-DCMAKE_CXX_COMPILER=${CXX:-clang++-19}")

# check_command PREFIX: from an empty folder, runs the scenarios and a campaign with each engine.
check_command() (
  cd "$(mktemp -d -p "$scratch")" || exit
  "$1/bin/stalemate" --version
  "$1/bin/stalemate" run "$1/share/stalemate/scenarios" | tail -n 1
  for engine in swarm libfuzzer; do
    "$1/bin/stalemate" fuzz --engine $engine --runs 300 --seed 1 | tail -n 2
  done
)

# check_example NAME: builds $scratch/NAME and runs its tests. Then each engine must find each
# of its mistakes blind, and shrink it to at most 8 steps.
check_example() {
  local folder=$scratch/$1 program=$1 defects=(counts-from-reply) defect engine status
  case $1 in
    operator) program=gateways defects=(records-late) ;;
    leased-primary) defects=(answers-before-sync no-fencing lease-by-wall-clock upgrade-misreads) ;;
  esac
  cmake --build "$folder" --parallel "$cores" >&2 || fail "the example $1 does not build"
  ctest --test-dir "$folder" --output-on-failure --no-tests=error
  (cd "$folder" && "./$program-libfuzzer" -runs=50 -seed=1 2>libfuzzer.log) ||
    fail "the plain fuzz target of $1 failed: $(cat "$folder/libfuzzer.log")"
  for defect in "${defects[@]}"; do
    for engine in swarm libfuzzer; do
      status=0
      "$folder/$program" fuzz --engine $engine --defect "$defect" --seed 1 --runs 50000 \
        --stop-on-finding --json --out "$folder/$defect-by-$engine" >"$folder/found.json" || status=$?
      ((status == 1)) || fail "$engine did not find $defect"
      python3 -c '
import json, sys
summary = json.load(sys.stdin)
steps = summary["findings"][0]["steps"]
print("{engine}: found in {runs} runs and {cpu_s:.2f} CPU-seconds;".format(**summary), steps, "steps")
sys.exit(steps > 8)' <"$folder/found.json"
    done
  done
}
