// What the API server makes of manifests. Our own processes are enough to find that out.
#pragma once

#include "samples/edits.hpp"
#include "stalemate/aimed/search.hpp"
#include "steps.hpp"

namespace stalemate::aimed {

/// The manifest without its null members, which a server takes for absent ones.
Json document_of(const Value& manifest);

/// A set-up with an object store, and with the target's objects installed.
Value setup_of(const Target& target);

/// The installed definition of a manifest's kind. Null if there is none.
Json definition_of(const Json& manifest, const std::vector<Json>& installed);

/// `kind`, `name` and `namespace`, as a step names that object.
Value keys_of(const Json& manifest, bool is_namespaced);

/// Keeps the edits that the server accepts, and that it lets a user take back.
void drop_refused_edits(const Target& target, const Json& manifest, bool is_namespaced,
                        std::vector<Edit>& edits);

}  // namespace stalemate::aimed
