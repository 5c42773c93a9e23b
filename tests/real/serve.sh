# Sourced by the checks that need a running `stalemate serve`.
# shellcheck shell=bash disable=SC2034

# start_serve STALEMATE [FLAG...]: sets consul_url and kubernetes_url. The server ends with the script.
start_serve() {
  exec {serve_output}< <(exec "$1" serve --consul-port 0 --kubernetes-port 0 "${@:2}" 2>/dev/null)
  serve_pid=$!
  trap 'kill "$serve_pid"' EXIT
  read -r _ consul_url <&"$serve_output"
  read -r _ kubernetes_url <&"$serve_output"
}
