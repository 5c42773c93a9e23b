# Sourced after common.sh by the scripts that run real Consul and Kubernetes programs.
# shellcheck shell=bash disable=SC2034,SC2154

real_program_packages=(curl iproute2 openssl python3 util-linux)

# program_path PROGRAM [VERSION]: installs it from conda-forge into build-tools/ if need be, and prints
# its path. Only nomad and kube-controller-manager take a version.
program_path() {
  local folder package
  case $1 in
    consul) folder=consul-1.7 package=consul=1.7.3 ;;
    etcd) folder=etcd package=etcd ;;
    go) folder=go package=go-nocgo ;;
    helm) folder=helm-4 package=kubernetes-helm=4.2 ;;
    hyperkube) folder=kubernetes-1.9 package=kubernetes=1.9.8 ;;
    kubectl) folder=kubectl-1.34 package=kubernetes-client=1.34.3 ;;
    kube-*)
      folder=kubernetes-${2:-1.34.3} package=kubernetes-server=${2:-1.34.3}
      # Before 1.17, one package had all the programs.
      [[ ${2-} != 1.16.* ]] || package=kubernetes=$2
      ;;
    nomad) folder=nomad-$2 package=nomad=$2 ;;
  esac
  local prefix=$root/build-tools/$folder
  [[ -x $prefix/bin/$1 ]] || install_from_conda_forge "$prefix" "$package"
  echo "$prefix/bin/$1"
}

# use_programs PROGRAM...: puts them on the PATH, and nothing else of their packages.
use_programs() {
  local program path links=$root/build-tools/bin
  mkdir -p "$links"
  for program in "$@"; do
    path=$(program_path "$program")
    ln -sf "$path" "$links/$program"
  done
  PATH=$links:$PATH
}

# isolated COMMAND...: runs it in a network namespace that has only loopback.
isolated() {
  local as_root=()
  ((EUID == 0)) || as_root=(--map-root-user)
  unshare --net "${as_root[@]}" bash -c 'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"' isolated "$@"
}
