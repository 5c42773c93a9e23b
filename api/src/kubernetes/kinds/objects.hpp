// Objects to JSON and back. Decoding an encoded object gives the same object, so a write that
// changes nothing is seen as one.
#pragma once

#include <string>

#include "kubernetes/resources.hpp"

namespace stalemate::api::kubernetes {

Json encode(const core::Object& object, const Target& target);

/// As encode(), but a revision's data keeps its bytes.
std::string encode_text(const core::Object& object, const Target& target);

/// Checks the form, and fills in the defaults. `stored` is null on a create. `text` is the body
/// that `json` was parsed from, if there was one. Throws Refusal.
core::Object decode(Json json, std::string_view text, const Target& target,
                    const core::Object* stored);

/// The fields of a body, at the top and in the metadata, that decode() drops as unknown.
std::vector<std::string> unknown_fields(const Json& json, const Resource& resource);

}  // namespace stalemate::api::kubernetes
