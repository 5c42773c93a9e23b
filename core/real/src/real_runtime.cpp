#include "stalemate/live/real_runtime.hpp"

#include <stdexcept>

#include <boost/asio/executor_work_guard.hpp>

#include "real_host.hpp"

namespace stalemate::live {

struct RealRuntime::State : RealWorld {
  /// An io_context stops itself when its work runs out, and the next run() would return at once.
  boost::asio::executor_work_guard<boost::asio::io_context::executor_type> keep_running{
      io.get_executor()};
};

RealRuntime::RealRuntime() : RealRuntime(Options()) {}

RealRuntime::RealRuntime(Options options) : state_(std::make_unique<State>()) {
  state_->options = std::move(options);
}

RealRuntime::~RealRuntime() {
  for (const auto& host : state_->hosts) host->crash();
}

Address RealRuntime::add_process(const std::string& name) {
  auto& hosts = state_->hosts;
  if (std::ranges::count(hosts, name, &RealHost::name) > 0) {
    throw std::invalid_argument("there is a process called '" + name + "' already");
  }
  const Address address{static_cast<std::uint32_t>(hosts.size())};
  hosts.push_back(std::make_unique<RealHost>(*state_, address, name));
  return address;
}

void RealRuntime::start(Address address, const Boot& boot) {
  state_->host(address).start(boot);
}

void RealRuntime::crash(Address address) {
  state_->host(address).crash();
}

Process* RealRuntime::process(Address address) const {
  return state_->host(address).process();
}

void RealRuntime::run(Duration limit) {
  constexpr int most_ready = 16;
  if (limit == forever) {
    state_->io.run();
  } else {
    // Bounded, since processes that chatter for ever always have more that is ready.
    for (int count = 0; count < most_ready && state_->io.poll_one() > 0; ++count) {
    }
    state_->io.run_for(limit);
  }
  state_->io.restart();
}

void RealRuntime::stop() {
  state_->io.stop();
}

boost::asio::io_context& RealRuntime::io() const {
  return state_->io;
}

}  // namespace stalemate::live
