#include "kubernetes/kubernetes.hpp"
namespace stalemate::live {
std::unique_ptr<Front> make_kubernetes_front(Process&, std::vector<Address>) {
  return nullptr;
}
Response kubernetes_refusal(unsigned status, const std::string& reason) {
  return {status, reason};
}
Address add_kubernetes_cluster(RealRuntime&, const ServeOptions&) {
  return Address::nobody;
}
}  // namespace stalemate::live
