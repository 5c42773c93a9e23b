#include "run/escape.hpp"

#include <exception>
#include <typeinfo>

#include <boost/core/demangle.hpp>
#include <cxxabi.h>

#include "stalemate/sim/plan/layout.hpp"
#include "stalemate/sim/run.hpp"

namespace stalemate::sim {

std::optional<Violation> blame_for_exception(Simulation& simulation) {
  const Process* process = simulation.running();
  if (process == nullptr || process->address() == user_address) return std::nullopt;
  const std::string type = boost::core::demangle(abi::__cxa_current_exception_type()->name());
  std::string text = type;
  try {
    throw;
  } catch (const AssertionFailure&) {
    return std::nullopt;
  } catch (const std::exception& failure) {
    text += std::string(": ") + failure.what();
  } catch (...) {
    text += ", which has no message";
  }
  // The type and not the message, which may hold names, tells one cause from another.
  return Violation{.what = "a process let " + type + " escape",
                   .keys = {"process " + simulation.host(process->address()).name()},
                   .expected = "it caught",
                   .actual = std::move(text),
                   .invariant = std::string(escaped_exception),
                   .at = simulation.now(),
                   .event = simulation.events()};
}

}  // namespace stalemate::sim
