#pragma once

#include <string_view>

// Each takes any bytes. A refusal is fine. Any other exception is a bug, as is a sanitizer's
// report.
namespace stalemate::test {

/// What it accepts must print, and parse back the same.
void fuzz_scenario(std::string_view bytes);
/// As a file of manifests, each of which must print and parse back the same; as a field path into
/// them, in a comment on the first line; and as a kustomization.
void fuzz_manifest(std::string_view bytes);
/// As it is, as the body of a snapshot with a right checksum, and as an archive. What loads must
/// save and load again.
void fuzz_snapshot(std::string_view bytes);
/// As a summary or checkpoint, which must then print in every form; as the accepted findings; and
/// as a history, which must be left as it was.
void fuzz_campaign_file(std::string_view bytes);
/// As a connection's bytes, and as lines of "METHOD TARGET MEDIA-TYPE BODY" for a fresh `serve`.
void fuzz_http(std::string_view bytes);
void fuzz_selector(std::string_view bytes);
/// A line with a manifest, and then a patch of any type, a manifest to apply or a column's path.
void fuzz_patch(std::string_view bytes);
/// What it accepts must print as JSON, and normalise to something that stays as it is.
void fuzz_protobuf(std::string_view bytes);
/// A line with a custom schema, and then a document for it or the manifest of a built-in kind.
void fuzz_schema(std::string_view bytes);

}  // namespace stalemate::test
