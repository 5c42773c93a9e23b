#pragma once

#include <optional>
#include <span>
#include <string>

#include "stalemate/sim/kernel/trace.hpp"
#include "system/launcher.hpp"

namespace stalemate::program {

/// What shows that a program ended on a mistake of its own. `output` is all since it started. Under
/// a fault, many give up on a failed call with a panic or an uncaught exception, which is only an
/// exit. A bad memory access or the like counts even then.
std::optional<std::string> fatal_panic(const End& end, std::span<const sim::OutputLine> output,
                                       bool is_under_fault);

/// The line in which a Kubernetes library reports a panic that it has caught.
std::optional<std::string> recovered_panic(std::span<const sim::OutputLine> output);

}  // namespace stalemate::program
