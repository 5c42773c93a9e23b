#pragma once

#include <string>
#include <string_view>

#include "stalemate/sim/run.hpp"

namespace stalemate::sim {

/// For the parent of the process that made the run. Both give a trace, or neither does.
std::string encode_result(const RunResult& result, const Trace* trace);
RunResult decode_result(std::string_view bytes, const WorldType& world, Trace* trace);

}  // namespace stalemate::sim
