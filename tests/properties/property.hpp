#pragma once

#include <cstdlib>
#include <sstream>

#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include "support/sanitized.hpp"

namespace stalemate::test {

/// rc::check takes its seed from the environment alone, so this goes beneath it.
template <class Property>
rc::detail::TestResult try_property(Property property, const rc::detail::TestParams& params) {
  rc::detail::TestListenerAdapter silent;
  return rc::detail::checkTestable(property, rc::detail::TestMetadata(), params, silent);
}

/// Checks `cases` inputs from a fixed seed. If RC_PARAMS is set, as it is for a long run, that
/// decides instead, and the seed is fresh unless it names one.
template <class Property>
void check_property(int cases, Property property) {
  rc::detail::TestParams params = rc::detail::configuration().testParams;
  if (std::getenv("RC_PARAMS") == nullptr)
    params = {.seed = 1, .maxSuccess = sanitized ? (cases + 4) / 5 : cases};
  const auto result = try_property(property, params);
  if (result.template is<rc::detail::SuccessResult>()) return;
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  ADD_FAILURE() << "seed=" << params.seed << ": " << message.str();
}

}  // namespace stalemate::test
