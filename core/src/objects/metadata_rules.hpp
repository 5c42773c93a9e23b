#pragma once

#include "stalemate/core/objects/kind.hpp"

namespace stalemate::core {

/// `reason` goes on from the object's key, as in "Pod default/web-0 has no name".
Error invalid(const Object& object, std::string_view reason);

/// `path` says where the labels are in the object's manifest.
Status check_labels(const Object& object, const Labels& labels, std::string_view path);

/// The forms of the name, the labels, the annotations and the finalizers. `stored` is null on a
/// create.
Status check_metadata(const Kind& kind, const Object& object, const Object* stored);

}  // namespace stalemate::core
