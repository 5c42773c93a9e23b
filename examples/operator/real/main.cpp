// The controller, unchanged, on the real ports. A user makes a Gateway, waits for its address, and
// deletes it.
#include <cstdlib>
#include <iostream>

#include <stalemate/real.hpp>

#include "../gateway_controller.hpp"

using namespace stalemate;
using namespace gateways;

namespace {

/// Where a provider's client library would be called.
struct CloudAdapter {
  explicit CloudAdapter(Process& process) {
    process.serve<core::PutCloudResource>([](const core::PutCloudResource& request) -> Status {
      std::cout << "reserved " << request.resource.key.name << '\n';
      return Done{};
    });
    process.serve<core::DeleteCloudResource>(
        [](const core::DeleteCloudResource& request) -> Status {
          std::cout << "released " << request.key.name << '\n';
          return Done{};
        });
  }
};

/// Reading a Result that holds an error throws, which ends the program.
void act_as_user(Blocking& io, Address api_server) {
  const core::ObjectKey key{gateway_kind, {"default", "web"}};
  core::ObjectPtr gateway = *io.call(api_server, core::CreateObject{{.key = key}});
  while (gateway->status.as<GatewayStatus>().address.empty()) {
    io.sleep(10ms);
    gateway = *io.call(api_server, core::GetObject{key});
  }
  gateway = *io.call(api_server, core::DeleteObject{key});
  while (!io.call(api_server, core::GetObject{key}).failed_with(Code::not_found)) io.sleep(10ms);
  std::cout << "the Gateway is gone\n";
}

}  // namespace

int main() try {
  live::RealRuntime runtime;
  const Address api_server = live::add_object_store(runtime, {{gateway_kind}});
  const Address cloud = runtime.run_as<CloudAdapter>("cloud");
  runtime.run_as<GatewayController>("gateway-controller", std::vector{api_server}, cloud, false);

  runtime.start(runtime.add_process("user"), [&](Process& user) {
    user.spawn(run_blocking(user, [&](Blocking& io) {
      act_as_user(io, api_server);
      runtime.stop();
    }));
    return nullptr;
  });
  runtime.run();
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return EXIT_FAILURE;
}
