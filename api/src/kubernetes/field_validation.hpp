#pragma once

#include <string>
#include <vector>

#include "kubernetes/options.hpp"
#include "kubernetes/resources.hpp"

namespace stalemate::api::kubernetes {

/// Tells a client of the fields that the server drops, as its `fieldValidation` asks.
class DroppedFields {
 public:
  DroppedFields(FieldValidation validation, std::vector<std::string> repeated_keys)
      : validation_(validation), repeated_(std::move(repeated_keys)) {}

  /// Looks for unknown fields, in place of those of an earlier call. If the validation is strict
  /// and anything is dropped, it throws a Refusal with this status.
  void examine(const Json& manifest, const Target& target, unsigned status);
  /// Warning headers.
  Fields warnings() const;

 private:
  std::vector<std::string> complaints() const;

  FieldValidation validation_;
  std::vector<std::string> repeated_;
  std::vector<std::string> unknown_;
};

/// A Warning header, in the form that client-go shows to its user.
Fields::value_type warning_header(std::string_view text);

}  // namespace stalemate::api::kubernetes
