#include <algorithm>

#include "stalemate/fuzz/storage/outputs.hpp"
#include "stalemate/runtime/hash.hpp"
#include "storage/json_file.hpp"

namespace stalemate::fuzz {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view manifest_name = ".manifest.json";
constexpr int manifest_version = 1;
/// The workers of a campaign that was just killed hold its lock for a moment longer.
constexpr Duration wait_for_dying_workers = 2s;

sim::InputError not_empty(const fs::path& folder) {
  return sim::InputError("this folder is not empty; name a new one, or remove it")
      .in_file(folder.string());
}

void write_manifest(const fs::path& folder, const Manifest& manifest) {
  write_json_file(folder / manifest_name, {{"version", manifest_version},
                                           {"command", manifest.owner.command},
                                           {"tokens", manifest.owner.tokens},
                                           {"files", manifest.hashes}});
}

Manifest read_manifest(const fs::path& folder) {
  Manifest manifest;
  read_json_file(folder / manifest_name, manifest_version, [&](const Json& json) {
    manifest = {{json.at("command"), json.at("tokens")}, json.at("files")};
    for (const auto& [name, hashes] : manifest.hashes) {
      if (name.starts_with('/') || name.find("..") != std::string::npos) {
        throw sim::InputError("it names a file outside its folder");
      }
    }
  });
  return manifest;
}

/// A report that has no manifest, as after a copy that leaves hidden files out, is known by its
/// summary. Its pages count as ours, but not its scenarios, which a user may have edited.
Manifest infer_manifest(const fs::path& folder) {
  const auto text_of = [&](const std::string& name) {
    return fs::is_regular_file(folder / name) ? read_file(folder / name) : "";
  };
  Manifest manifest;
  if (fs::exists(folder / "checkpoint.json")) manifest.owner.command = "campaign";
  if (!fs::is_regular_file(folder / "summary.json")) return manifest;
  std::vector<std::string> names{"index.html", "junit.xml", "summary.md", "summary.json"};
  try {
    read_json_file(folder / "summary.json", 1, [&](const Json& json) {
      if (json.contains("outcome") && json.contains("results")) {
        manifest.owner = {"run"};
        if (json["results"].at(0).contains("replaced")) {
          names.insert(names.end(), {"command.log", "requests.log"});
        }
      } else {
        manifest.owner = {json.at("merged") == true ? "report" : "campaign", json.at("tokens")};
      }
    });
  } catch (const sim::InputError&) {
    return {};
  }
  const std::string index = text_of("index.html");
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder / "findings", ignored)) {
    const std::string stem = "findings/" + entry.path().stem().string();
    if (index.find("href=\"" + stem + ".html\"") == std::string::npos) continue;
    names.insert(names.end(), {stem + ".html", stem + ".dot"});
  }
  for (const std::string& name : names) manifest.hashes[name] = {hash_text(text_of(name))};
  return manifest;
}

bool may_follow(const FolderOwner& later, const FolderOwner& earlier) {
  return later.command == earlier.command &&
         (later.tokens.empty() ||
          std::ranges::find_first_of(later.tokens, earlier.tokens) != later.tokens.end());
}

}  // namespace

ReportFolder::ReportFolder(const fs::path& given, FolderOwner owner, const Outputs& outputs)
    : path_(make_output_folder(given)),
      lock_(path_, owner.command == "campaign" ? wait_for_dying_workers : 0s) {
  if (is_empty()) {
    // At once, so that whatever a failure leaves here is known for ours.
    manifest_.owner = std::move(owner);
    write_manifest(path_, manifest_);
    return;
  }
  manifest_ = fs::exists(path_ / manifest_name) ? read_manifest(path_) : infer_manifest(path_);
  if (!may_follow(owner, manifest_.owner)) throw not_empty(path_);
  manifest_.owner = std::move(owner);
  for (const auto& [name, hashes] : manifest_.hashes) {
    if (is_ours(name)) outputs.refuse_if_input(path_ / name);
  }
}

bool ReportFolder::is_empty() const {
  return std::ranges::all_of(fs::directory_iterator(path_), [&](const fs::path& entry) {
    return is_draft(entry) ||
           (entry.filename() == manifest_name && !read_manifest(path_).owner.command.empty());
  });
}

void ReportFolder::require_empty() const {
  if (!is_empty()) throw not_empty(path_);
}

bool ReportFolder::is_ours(const std::string& name) const {
  // We make no links, so a path that has one leads to a place of the user's.
  const fs::path file = fs::canonical(path_) / name;
  const auto listed = manifest_.hashes.find(name);
  return listed != manifest_.hashes.end() && fs::is_regular_file(file) &&
         fs::canonical(file) == file && listed->second.contains(hash_text(read_file(file)));
}

void ReportFolder::publish(const std::vector<ReportFile>& files) {
  Manifest next{manifest_.owner};
  std::vector<const ReportFile*> to_write;
  for (const ReportFile& file : files) {
    const fs::path target = path_ / file.path;
    if (is_ours(file.path) || !fs::exists(fs::symlink_status(target))) {
      to_write.push_back(&file);
      next.hashes[file.path] = {hash_text(file.text)};
    } else if (unused_name(target, file.text) != target) {
      throw sim::InputError("it is in the report's way, and is not as we wrote it; move it away")
          .in_file(target.string());
    }
  }
  for (const auto& [name, hashes] : manifest_.hashes) {
    if (!next.hashes.contains(name) && is_ours(name)) fs::remove(path_ / name);
  }
  for (const auto& [name, hashes] : next.hashes) manifest_.hashes[name].insert(*hashes.begin());
  write_manifest(path_, manifest_);
  for (const ReportFile* file : to_write) write_file(path_ / file->path, file->text);
  manifest_ = std::move(next);
  write_manifest(path_, manifest_);
}

}  // namespace stalemate::fuzz
