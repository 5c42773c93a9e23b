#include "stalemate/runtime/assert.hpp"

#include <fmt/format.h>

namespace stalemate {

void fail_assertion(const char* condition, const char* file, int line) {
  throw AssertionFailure(fmt::format("assertion failed at {}:{}: {}", file, line, condition));
}

}  // namespace stalemate
