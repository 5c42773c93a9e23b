#pragma once

#include <memory>

#include "kubernetes/field_validation.hpp"
#include "kubernetes/presenter.hpp"
#include "kubernetes/resources.hpp"
#include "stalemate/api/exchange.hpp"
#include "stalemate/core/server_list.hpp"

namespace stalemate::api::kubernetes {

/// One request about objects. It outlives the task that answers it, which may throw Refusal or
/// manifest::Rejection.
struct Call {
  core::ServerList& api;
  const Request& request;
  /// A create fills in the name, for the sake of its errors.
  Target& target;
  Presenter presenter;
  /// A write sets it. Its warnings go with the answer, even with a refusal.
  std::shared_ptr<DroppedFields> dropped;
};

}  // namespace stalemate::api::kubernetes
