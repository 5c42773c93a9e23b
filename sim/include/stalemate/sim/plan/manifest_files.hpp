// Kubernetes manifests, from files and folders as people keep them.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "stalemate/sim/plan/value.hpp"

namespace stalemate::sim {

/// The objects in a file's bytes: YAML with any number of documents, or JSON. A `List` gives its
/// items. Each object has text as its `apiVersion`, `kind` and `metadata.name`, and scalars of the
/// types that kubectl would give them. Throws InputError, with a line and column but no file.
std::vector<Value> parse_manifests(std::string_view bytes);

/// Throws InputError unless the object has what identifies it.
void check_manifest(const Value& object);

/// Moves Namespaces and CustomResourceDefinitions to the front, since others may need them.
void order_for_creation(std::vector<Value>& manifests);

/// "FILE:LINE: KIND NAME: CAUSE". The line is that of a field which `cause` names, or else of the
/// object. An object that came from no file of its own gets only "KIND NAME: CAUSE".
std::string describe_refusal(const Value& manifest, std::string_view cause);

/// Reads files and folders of manifests. Its limits hold for all that it reads, taken together.
class ManifestReader {
 public:
  static constexpr std::size_t most_bytes = std::size_t{16} << 20U;
  static constexpr std::size_t most_values = 400'000;
  static constexpr std::size_t most_files = 10'000;

  /// Relative paths start from `folder`. With no folder, it refuses every path.
  explicit ManifestReader(std::optional<std::filesystem::path> folder = std::filesystem::path())
      : folder_(std::move(folder)) {}

  /// The objects of a file, or of the files in a folder and those that its kustomization lists.
  /// Each knows its file. Throws InputError, which names the file and line, also if there are none.
  std::vector<Value> read(const std::filesystem::path& path);
  /// The objects of all these paths, in an order in which they can be created.
  std::vector<Value> read_all(const std::vector<std::string>& paths);

  /// One sentence for each file that was passed over, and each kustomization key left unheeded.
  const std::vector<std::string>& notes() const { return notes_; }
  bool has_read() const { return files_ > 0; }

 private:
  /// What one call of read() has found so far.
  struct Found {
    std::vector<Value> objects;
    /// Canonical paths that are not to be read, or not again.
    std::set<std::filesystem::path> seen;
  };

  void read_path(const std::filesystem::path& path, Found& found, int depth);
  void read_folder(const std::filesystem::path& folder, Found& found, int depth);
  void read_kustomization(const std::filesystem::path& file, Found& found, int depth);
  void read_file(const std::filesystem::path& file, Found& found, bool may_be_other);
  std::vector<Value> documents_in(const std::filesystem::path& file);

  std::optional<std::filesystem::path> folder_;
  std::vector<std::string> notes_;
  std::size_t bytes_ = 0;
  std::size_t values_ = 0;
  std::size_t files_ = 0;
};

}  // namespace stalemate::sim
