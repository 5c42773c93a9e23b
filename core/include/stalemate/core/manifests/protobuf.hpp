#pragma once

#include <string_view>

#include "stalemate/core/manifests/document.hpp"

namespace stalemate::core::manifest {

inline constexpr std::string_view protobuf_media_type = "application/vnd.kubernetes.protobuf";
/// The manifest of a protobuf body may nest this deep, as one that is sent as JSON may.
inline constexpr int deepest_protobuf = 100;

/// The manifest in a body that client-go has sent as protobuf: any built-in kind, DeleteOptions,
/// Scale, Eviction and so on. Fields whose numbers are unknown are skipped. Throws Rejection.
Json from_protobuf(std::string_view body);

/// The reverse, for a manifest of a built-in type in the form in which it is stored.
std::string to_protobuf(const Json& manifest);
/// One frame of a watch.
std::string to_protobuf_event(std::string_view type, const Json& manifest);

}  // namespace stalemate::core::manifest
