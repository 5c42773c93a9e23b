#pragma once

#include <string>

#include "kubernetes/call.hpp"

namespace stalemate::api::kubernetes {

/// Every watch of a kind gets the same event in turn, so the watches of a front share its text.
struct LastEventText {
  core::ObjectPtr object;
  core::Version version = 0;
  std::string api_version;
  std::string text;
};

/// It throws only before it has begun to answer.
Task<> watch_objects(Call& call, Exchange& exchange, LastEventText& shared);

}  // namespace stalemate::api::kubernetes
