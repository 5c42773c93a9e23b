#include <set>

#include <gmock/gmock.h>

#include "stalemate/core/balancers/service_controller.hpp"

namespace stalemate::core {
namespace {

class ServiceAllocation : public ::testing::Test {
 protected:
  Status add(const std::string& name, std::size_t ports, std::vector<Reservation> chosen = {}) {
    ServiceSpec spec{.type = ServiceType::node_port};
    while (spec.ports.size() < ports) spec.ports.push_back(static_cast<int>(spec.ports.size()) + 1);
    // With one UID for all, each search starts at the same place.
    Object service{.key = {service_kind, {"default", name}},
                   .uid = Uid{1},
                   .spec = Payload(spec),
                   .reservations = std::move(chosen)};
    Status status = balancer_kinds().front().allocate(service, nullptr, services);
    if (status) services[service.key.name] = std::make_shared<const Object>(service);
    return status;
  }

  ObjectsByName services;
};

TEST_F(ServiceAllocation, NoAddressOrPortIsGivenTwice) {
  for (int i = 0; i < 20; ++i) ASSERT_TRUE(add(std::to_string(i), 2));
  std::set<std::uint32_t> values;
  for (const auto& [name, service] : services) {
    for (const Reservation& held : service->reservations) values.insert(held.value);
  }
  EXPECT_EQ(values.size(), 60U);
}

TEST_F(ServiceAllocation, AChosenPortMustBeInTheRangeAndFree) {
  const auto choose = [&](const std::string& name, std::uint32_t port) {
    const Status status = add(name, 1, {{Reservation::Use::node_port, 0, port}});
    return status ? "" : status.error().message;
  };
  EXPECT_EQ(choose("a", 32'767), "");
  EXPECT_THAT(choose("b", 32'767), ::testing::HasSubstr("already allocated"));
  for (const std::uint32_t port : {29'999, 32'768})
    EXPECT_THAT(choose("b", port), ::testing::HasSubstr("not in the valid range"));
}

}  // namespace
}  // namespace stalemate::core
