# Sourced by the checks with real programs, which are on the PATH, as `stalemate` is.
# shellcheck shell=bash disable=SC2034
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")

# under_serve FLAG...: starts the script afresh as the command of `stalemate serve`, in a scratch
# folder that is also its home.
under_serve() {
  [[ -z ${UNDER_SERVE-} ]] || return 0
  local script status=0
  script=$(readlink -f "$0")
  enter_scratch_folder
  UNDER_SERVE=1 stalemate serve "$@" -- "$script" || status=$?
  exit $status
}

enter_scratch_folder() {
  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  cd "$scratch"
  export HOME=$scratch CHECKPOINT_DISABLE=1
}

# check_within SECONDS PATTERN COMMAND...
check_within() {
  local deadline=$((SECONDS + $1)) output
  until
    output=$(timeout 120 "${@:3}" 2>&1 | paste -sd' ') || true
    [[ $output =~ $2 ]]
  do
    if ((SECONDS >= deadline)); then
      echo "${*:3}: expected '$2', got: $output" >&2
      exit 1
    fi
    sleep 0.2
  done
  echo "ok: ${*:3}"
}

# expect PATTERN COMMAND...: its output and its error, as one line, must match the pattern.
expect() { check_within 0 "$@"; }
# eventually PATTERN COMMAND...: the same, but it is tried again for up to 90 s.
eventually() { check_within 90 "$@"; }
# succeed COMMAND...
succeed() {
  local output
  output=$(timeout 120 "$@" 2>&1) || { echo "$*: $output" >&2 && exit 1; }
  echo "ok: $*"
}
