#pragma once

#include <stdexcept>

namespace stalemate {

/// A bug in the program itself, as opposed to a violation, which is a value. The runner catches
/// it so that the plan which caused it can be saved.
class AssertionFailure : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

[[noreturn]] void fail_assertion(const char* condition, const char* file, int line);

}  // namespace stalemate

/// On in every build.
#define STALEMATE_ASSERT(condition) \
  ((condition) ? void() : ::stalemate::fail_assertion(#condition, __FILE_NAME__, __LINE__))
