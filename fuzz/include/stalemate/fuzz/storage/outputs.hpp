// The one way by which a command writes to a path that the user gave. It replaces or deletes only
// an earlier output of the same sort, and never one of the command's inputs. Files are compared by
// identity and by content, so a symbolic or a hard link makes no difference.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "stalemate/fuzz/files.hpp"

namespace stalemate::fuzz {

/// A sort of file that an output flag names.
struct OutputSort {
  /// Such as "a JUnit file of ours".
  std::string_view description;
  bool (*recognises)(std::string_view content);
};

/// A command's inputs, and its outputs that are single files. Each function throws InputError.
class Outputs {
 public:
  /// Name every input before any output is claimed.
  void protect(const std::filesystem::path& input) { inputs_.push_back(input); }
  void refuse_if_input(const std::filesystem::path& file) const;

  /// Makes sure, before any work is done, that write() will succeed.
  void claim(const std::filesystem::path& file, const OutputSort& sort) const;
  void write(const std::filesystem::path& file, const OutputSort& sort,
             std::string_view text) const;
  /// For a file that is read and then updated. Its reader must refuse any other sort.
  void claim_for_update(const std::filesystem::path& file) const;

 private:
  std::vector<std::filesystem::path> inputs_;
};

/// Makes the folder, or a new one under stalemate-out/ if none is given. Throws InputError.
std::filesystem::path make_output_folder(const std::filesystem::path& given);

struct ReportFile {
  /// Relative to the report's folder.
  std::filesystem::path path;
  std::string text;
};

/// Who may write into a report's folder again.
struct FolderOwner {
  /// "run", "campaign" or "report".
  std::string command;
  /// If there are any, a later owner must share one.
  std::vector<std::string> tokens;
};

/// What a report's folder holds of ours. It is kept there in a hidden file.
struct Manifest {
  FolderOwner owner;
  /// By path. While a file is being replaced, it has the hashes of both texts.
  std::map<std::string, std::set<std::uint64_t>> hashes;
};

/// The folder of `--out`, which is locked for as long as this lives.
class ReportFolder {
 public:
  /// Throws InputError unless the folder is new, empty or this owner's, and none of its earlier
  /// outputs is an input.
  ReportFolder(const std::filesystem::path& given, FolderOwner owner, const Outputs& outputs);

  const std::filesystem::path& path() const { return path_; }
  void require_empty() const;

  /// Writes the files in order, and removes the earlier outputs that are not among them. It can be
  /// repeated after any failure. Throws InputError, with nothing touched, if another file is in
  /// the way.
  void publish(const std::vector<ReportFile>& files);

 private:
  bool is_empty() const;
  bool is_ours(const std::string& name) const;

  std::filesystem::path path_;
  FolderLock lock_;
  Manifest manifest_;
};

}  // namespace stalemate::fuzz
