#include "consul/consul.hpp"
namespace stalemate::live {
std::unique_ptr<Front> make_consul_front(Process&, ConsulBackend) {
  return nullptr;
}
Response consul_refusal(unsigned status, const std::string& reason) {
  return {status, reason};
}
ConsulBackend add_consul_cluster(RealRuntime&) {
  return {};
}
}  // namespace stalemate::live
