#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "stalemate/runtime/process.hpp"

namespace boost::asio {
class io_context;  // NOLINT(readability-identifier-naming): Boost's name.
}

namespace stalemate::live {

/// The ports on the real clock. Its processes share one thread, and their messages pass through
/// memory, so they reach each other and nothing else. Link stalemate::live.
class RealRuntime {
 public:
  struct Options {
    /// Gives each process a folder here for its disk. Otherwise disks last as long as the runtime.
    std::filesystem::path disks;
    /// Gets each process's name and log lines. With none, no line is formatted.
    std::function<void(std::string_view process, std::string_view line)> log;
  };

  /// Builds a process's components, afresh at each start. The result lives until the next crash.
  using Boot = std::function<std::shared_ptr<void>(Process&)>;

  RealRuntime();
  explicit RealRuntime(Options options);
  RealRuntime(const RealRuntime&) = delete;
  RealRuntime& operator=(const RealRuntime&) = delete;
  ~RealRuntime();

  /// The process is down until start(). Throws std::invalid_argument if the name is taken.
  Address add_process(const std::string& name);
  /// Crashes it first, if it is running. Its tasks begin in run().
  void start(Address address, const Boot& boot);
  /// Adds a process, and starts it with a `Program(Process&, args...)`.
  template <class Program, class... Args>
  Address run_as(const std::string& name, const Args&... args) {
    const Address address = add_process(name);
    start(address, [&](Process& process) { return std::make_shared<Program>(process, args...); });
    return address;
  }
  /// Only its disk survives. A process must not crash itself.
  void crash(Address address);
  /// Null while it is down.
  Process* process(Address address) const;

  /// Runs until stop(), or for `limit`. An exception that escapes a task comes out of here.
  void run(Duration limit = forever);
  /// The one function that another thread may call.
  void stop();

  /// What run() runs, for sockets of your own.
  boost::asio::io_context& io() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stalemate::live
