# Sourced by confirm. It starts etcd, kube-apiserver and the fault proxy, and points kubectl at the server.
# shellcheck shell=bash disable=SC2154

start_cluster() {
  [[ $(ip -o link | wc -l) == 1 ]] || { echo "this needs a network namespace with only loopback" >&2 && exit 2; }
  openssl genrsa -out key 2048 2>/dev/null
  echo 'test,test,1,system:masters' >tokens
  trap 'kill -KILL "${started[@]}" ${manager-} 2>/dev/null; rm -rf "$scratch"' EXIT
  etcd --data-dir etcd --listen-client-urls http://127.0.0.1:2379 \
    --advertise-client-urls http://127.0.0.1:2379 --listen-peer-urls http://127.0.0.1:2380 &>etcd.log &
  started=($!)
  kube-apiserver --etcd-servers http://127.0.0.1:2379 --cert-dir . --bind-address 127.0.0.1 --secure-port 6443 \
    --advertise-address 192.0.2.1 --endpoint-reconciler-type none --token-auth-file tokens \
    --service-account-issuer test --service-account-{signing-,}key-file=key \
    --service-cluster-ip-range 10.96.0.0/12 --disable-admission-plugins ServiceAccount &>server.log &
  started+=($!)
  python3 -B "$here/findings/fault_proxy.py" &>proxy.log &
  started+=($!)
  disown -a
  export KUBECONFIG=$scratch/kubeconfig
  cat >"$KUBECONFIG" <<EOF
clusters: [{name: real, cluster: {server: 'https://127.0.0.1:6443', insecure-skip-tls-verify: true}}]
users: [{name: real, user: {token: test}}]
contexts: [{name: real, context: {cluster: real, user: real}}]
current-context: real
EOF
  eventually '^namespace/default$' kubectl get namespace default -o name
}

# start_manager CONTROLLERS: ends the last controller manager, and starts one behind the proxy.
start_manager() {
  [[ -z ${manager-} ]] || kill -KILL "$manager" 2>/dev/null || true
  kube-controller-manager --master=http://127.0.0.1:8001 "${manager_flags[@]}" --controllers="$1" &>>manager.log &
  manager=$!
  disown
}

# set_fault ACTION PATTERN: see fault_proxy.py.
set_fault() {
  rm -f struck
  echo "$*" >fault.new
  mv fault.new fault
}
