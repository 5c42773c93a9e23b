# Shared by the scripts in this folder. All that is printed here goes to standard error, so that a
# program's own output stays clean.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cores=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

build_packages=(clang-19 libclang-rt-19-dev lld-19 cmake ninja-build ccache libboost-dev
  libboost-context-dev libcli11-dev libfmt-dev libxxhash-dev libyaml-dev nlohmann-json3-dev
  libsqlite3-dev libssl-dev libarchive-dev libseccomp-dev libjemalloc-dev libre2-dev libprotobuf-dev)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev git golang-go nodejs python3)
sanitizer_packages=(llvm-19) # Its symbolizer puts names in a sanitizer's stack traces.
lint_packages=(clang-format-19 clang-tidy-19 git python3)
script_lint_packages=(git golang-go mypy pyflakes3 python3-typeshed shellcheck)
bench_packages=(libbenchmark-dev libsimgrid-dev)
packaging_packages=(dpkg-dev file zlib1g-dev)
package_check_packages=(git patch python3 python3-jsonschema python3-yaml)
page_packages=(chromium graphviz python3)

fail() {
  echo "error: $*" >&2
  exit 3
}

# install_packages PACKAGE...
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "Not a Debian system. Assuming that it has the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    if ! dpkg-query -W -f='${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing ${missing[*]}" >&2
  if ((EUID != 0)); then
    command -v sudo >/dev/null || fail "there is no sudo; as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq
    -o DPkg::Lock::Timeout=300 -o Acquire::Retries=3)
  # One broken source fails the update, though the packages may come from another.
  "${apt[@]}" update </dev/null >&2 || true
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" </dev/null >&2 ||
    fail "could not install ${missing[*]}"
}

# install_from_conda_forge PREFIX PACKAGE...: for programs that Debian 12 lacks.
install_from_conda_forge() {
  command -v micromamba >/dev/null || fail "micromamba must be on the PATH, to install ${*:2}"
  micromamba create --quiet --yes --prefix "$1" --override-channels --channel conda-forge \
    "${@:2}" >&2 || fail "could not install ${*:2}"
}

# configure FOLDER [CMAKE_OPTION...]
configure() {
  local folder=$root/$1 defaults=()
  shift
  # A folder that is already configured keeps its generator and options.
  [[ -f $folder/CMakeCache.txt ]] ||
    defaults=(-G Ninja -DSTALEMATE_QUICK_FIRST_BUILD=ON -DSTALEMATE_TESTS=OFF)
  cmake -S "$root" -B "$folder" "${defaults[@]}" --log-level=WARNING "$@" >&2 ||
    fail "could not configure $folder"
}

# build FOLDER [TARGET]
build() {
  cmake --build "$root/$1" --target "${2:-all}" \
    --parallel "$cores" >&2 || fail "the build failed"
}

# build_sanitized FOLDER TARGET [CMAKE_OPTION...]
build_sanitized() {
  configure "$1" -DSTALEMATE_SANITIZE=ON "${@:3}"
  build "$1" "$2"
}
