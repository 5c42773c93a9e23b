#include "consul/archive.hpp"

#include <array>
#include <map>
#include <memory>

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <openssl/sha.h>

namespace stalemate::api::consul {
namespace {

constexpr const char* meta_file = "meta.json";
constexpr const char* state_file = "state.bin";
constexpr const char* sums_file = "SHA256SUMS";

using Archive = std::unique_ptr<archive, int (*)(archive*)>;

Error not_gzip(std::string_view reason) {
  return {Code::corrupt, fmt::format("failed to decompress snapshot: {}", reason)};
}

Error unreadable(std::string_view reason) {
  return {Code::corrupt, fmt::format("failed to read snapshot file: {}", reason)};
}

std::string error_of(const Archive& failed) {
  const char* reason = archive_error_string(failed.get());
  return reason != nullptr ? reason : "unexpected EOF";
}

std::string sum_line(std::string_view name, std::string_view content) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(content.data()), content.size(), digest.data());
  return fmt::format("{:02x}  {}\n", fmt::join(digest, ""), name);
}

la_ssize_t append_to_string(archive* /*writer*/, void* output, const void* bytes,
                            std::size_t size) {
  static_cast<std::string*>(output)->append(static_cast<const char*>(bytes), size);
  return static_cast<la_ssize_t>(size);
}

void add_file(const Archive& writer, const char* name, std::string_view content) {
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                       archive_entry_free);
  archive_entry_set_pathname(entry.get(), name);
  archive_entry_set_mode(entry.get(), AE_IFREG | 0600U);
  archive_entry_set_size(entry.get(), std::ssize(content));
  const int begun = archive_write_header(writer.get(), entry.get());
  const la_ssize_t written = archive_write_data(writer.get(), content.data(), content.size());
  STALEMATE_ASSERT(begun == ARCHIVE_OK && written == std::ssize(content));
}

/// The content of the reader's present entry, of which `allowance` bytes may be left to read.
Result<std::string> read_entry(const Archive& reader, std::size_t allowance) {
  std::string content;
  std::array<char, 16 << 10> piece{};
  while (const la_ssize_t size = archive_read_data(reader.get(), piece.data(), piece.size())) {
    if (size < 0) return Error{Code::corrupt, error_of(reader)};
    content.append(piece.data(), size);
    if (content.size() > allowance) {
      return Error{Code::corrupt,
                   fmt::format("it holds more than {} bytes", largest_unpacked_snapshot)};
    }
  }
  return content;
}

/// A step of its own, since a reader of tar stops at the closing blocks, and would not notice that
/// what follows them is cut short.
Result<std::string> gunzip(std::string_view packed) {
  if (packed.empty()) return not_gzip("EOF");
  const Archive reader(archive_read_new(), archive_read_free);
  archive_read_support_filter_gzip(reader.get());
  archive_read_support_format_raw(reader.get());
  archive_entry* entry = nullptr;
  if (archive_read_open_memory(reader.get(), packed.data(), packed.size()) != ARCHIVE_OK ||
      archive_read_next_header(reader.get(), &entry) != ARCHIVE_OK) {
    return not_gzip(error_of(reader));
  }
  // The bytes in memory count as a filter too.
  if (archive_filter_count(reader.get()) != 2) return not_gzip("gzip: invalid header");
  Result<std::string> plain = read_entry(reader, largest_unpacked_snapshot);
  if (!plain) return not_gzip(plain.error().message);
  if (archive_filter_bytes(reader.get(), -1) != std::ssize(packed)) {
    return not_gzip("there is more after its end");
  }
  return plain;
}

Result<std::map<std::string, std::string>> files_in(std::string_view tar) {
  const Archive reader(archive_read_new(), archive_read_free);
  archive_read_support_format_tar(reader.get());
  int code = archive_read_open_memory(reader.get(), tar.data(), tar.size());
  std::map<std::string, std::string> files;
  // A sparse file is larger than the tar that holds it.
  std::size_t allowance = largest_unpacked_snapshot;
  archive_entry* entry = nullptr;
  while (code == ARCHIVE_OK) {
    code = archive_read_next_header(reader.get(), &entry);
    if (code != ARCHIVE_OK) break;
    const char* path = archive_entry_pathname(entry);
    const std::string name = path != nullptr ? path : "";
    if (name != meta_file && name != state_file && name != sums_file) {
      return unreadable(fmt::format("unexpected file \"{}\"", name));
    }
    Result<std::string> content = read_entry(reader, allowance);
    if (!content) return unreadable(fmt::format("{}: {}", name, content.error().message));
    allowance -= content->size();
    files[name] = std::move(*content);
  }
  if (code != ARCHIVE_EOF) return unreadable(error_of(reader));
  return files;
}

}  // namespace

std::string pack_snapshot(std::string_view meta, std::string_view state) {
  std::string packed;
  const Archive writer(archive_write_new(), archive_write_free);
  archive_write_set_format_ustar(writer.get());
  archive_write_add_filter_gzip(writer.get());
  archive_write_set_options(writer.get(), "gzip:compression-level=1,gzip:!timestamp");
  archive_write_set_bytes_in_last_block(writer.get(), 1);
  const int opened = archive_write_open(writer.get(), &packed, nullptr, append_to_string, nullptr);
  STALEMATE_ASSERT(opened == ARCHIVE_OK);
  add_file(writer, meta_file, meta);
  add_file(writer, state_file, state);
  add_file(writer, sums_file, sum_line(meta_file, meta) + sum_line(state_file, state));
  const int closed = archive_write_close(writer.get());
  STALEMATE_ASSERT(closed == ARCHIVE_OK);
  return packed;
}

Result<std::string> unpack_snapshot(std::string_view archive) {
  const Result<std::string> tar = gunzip(archive);
  if (!tar) return tar.error();
  auto files = files_in(*tar);
  if (!files) return files.error();
  for (const char* name : {meta_file, state_file}) {
    if (!files->contains(name)) return unreadable(fmt::format("it has no {}", name));
    if ((*files)[sums_file].find(sum_line(name, files->at(name))) == std::string::npos) {
      return unreadable(fmt::format("hash check failed for \"{}\"", name));
    }
  }
  return std::move(files->at(state_file));
}

}  // namespace stalemate::api::consul
