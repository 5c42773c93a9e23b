#include "consul/archive.hpp"

#define ZLIB_CONST
#include <array>
#include <charconv>
#include <map>
#include <new>

#include <fmt/format.h>
#include <openssl/sha.h>
#include <zlib.h>

namespace stalemate::api::consul {
namespace {

constexpr std::string_view meta_file = "meta.json";
constexpr std::string_view state_file = "state.bin";
constexpr std::string_view sums_file = "SHA256SUMS";

/// zlib's largest window, and its flag for the gzip format.
constexpr int gzip_window = MAX_WBITS + 16;

constexpr std::size_t tar_block = 512;
// Where a ustar header has each field.
constexpr std::size_t tar_mode_at = 100;
constexpr std::size_t tar_size_at = 124;
constexpr std::size_t tar_checksum_at = 148;
constexpr std::size_t tar_type_at = 156;
constexpr std::size_t tar_magic_at = 257;

Error unreadable(std::string_view reason) {
  return {Code::corrupt, fmt::format("failed to read snapshot file: {}", reason)};
}

std::string sum_line(std::string_view name, std::string_view content) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(content.data()), content.size(), digest.data());
  return fmt::format("{:02x}  {}\n", fmt::join(digest, ""), name);
}

std::size_t in_whole_blocks(std::size_t size) {
  return (size + tar_block - 1) / tar_block * tar_block;
}

void add_to_tar(std::string& tar, std::string_view name, std::string_view content) {
  std::string header(tar_block, '\0');
  const auto put = [&](std::size_t at, std::string_view text) {
    header.replace(at, text.size(), text);
  };
  put(0, name);
  put(tar_mode_at, "0000600");
  put(tar_size_at, fmt::format("{:011o}", content.size()));
  put(tar_type_at, "0");
  put(tar_magic_at, "ustar");
  put(tar_magic_at + 6, "00");
  // The checksum is of the header with spaces in its own place.
  put(tar_checksum_at, "        ");
  unsigned sum = 0;
  for (const char byte : header) sum += static_cast<unsigned char>(byte);
  put(tar_checksum_at, fmt::format("{:06o}", sum) + '\0');
  tar += header;
  tar += content;
  tar.resize(in_whole_blocks(tar.size()));
}

Result<std::map<std::string_view, std::string_view>> files_in(std::string_view tar) {
  std::map<std::string_view, std::string_view> files;
  while (tar.size() >= tar_block && tar[0] != '\0') {
    const std::string_view name = tar.substr(0, std::min(tar.find('\0'), tar_mode_at));
    if (name != meta_file && name != state_file && name != sums_file) {
      return unreadable(fmt::format("unexpected file \"{}\"", name));
    }
    std::size_t size = 0;
    const auto parsed = std::from_chars(&tar[tar_size_at], &tar[tar_size_at + 12], size, 8);
    tar.remove_prefix(tar_block);
    if (parsed.ec != std::errc() || in_whole_blocks(size) > tar.size()) {
      return unreadable(fmt::format("{} is cut short", name));
    }
    files[name] = tar.substr(0, size);
    tar.remove_prefix(in_whole_blocks(size));
  }
  return files;
}

z_stream stream_over(std::string_view input) {
  return {.next_in = reinterpret_cast<const Bytef*>(input.data()),
          .avail_in = static_cast<uInt>(input.size())};
}

/// Calls `step` until it has an outcome, or has made more than `limit`. Returns zlib's last code.
int pump(z_stream& stream, int (*step)(z_streamp, int), int flush, std::string& output,
         std::size_t limit) {
  constexpr std::size_t piece = 64 << 10;
  int code = Z_OK;
  while (code == Z_OK && output.size() <= limit) {
    output.resize(stream.total_out + piece);
    stream.next_out = reinterpret_cast<Bytef*>(&output[stream.total_out]);
    stream.avail_out = piece;
    code = step(&stream, flush);
    output.resize(stream.total_out);
  }
  return code;
}

std::string gzipped(std::string_view plain) {
  constexpr int usual_memory_level = 8;
  z_stream stream = stream_over(plain);
  if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzip_window, usual_memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK) {
    throw std::bad_alloc();
  }
  std::string packed;
  pump(stream, deflate, Z_FINISH, packed, std::string::npos);
  deflateEnd(&stream);
  return packed;
}

Result<std::string> gunzipped(std::string_view packed) {
  z_stream stream = stream_over(packed);
  if (inflateInit2(&stream, gzip_window) != Z_OK) throw std::bad_alloc();
  std::string plain;
  const int code = pump(stream, inflate, Z_NO_FLUSH, plain, largest_unpacked_snapshot);
  std::string reason = stream.msg != nullptr ? stream.msg : "unexpected EOF";
  inflateEnd(&stream);
  if (code == Z_STREAM_END && stream.avail_in == 0) return plain;
  if (code == Z_STREAM_END) reason = "there is more after its end";
  if (!packed.starts_with("\x1f\x8b")) reason = packed.empty() ? "EOF" : "gzip: invalid header";
  if (code == Z_OK) reason = fmt::format("it holds more than {} bytes", largest_unpacked_snapshot);
  return Error{Code::corrupt, "failed to decompress snapshot: " + reason};
}

}  // namespace

std::string pack_snapshot(std::string_view meta, std::string_view state) {
  std::string tar;
  add_to_tar(tar, meta_file, meta);
  add_to_tar(tar, state_file, state);
  add_to_tar(tar, sums_file, sum_line(meta_file, meta) + sum_line(state_file, state));
  tar.append(2 * tar_block, '\0');
  return gzipped(tar);
}

Result<std::string> unpack_snapshot(std::string_view archive) {
  const Result<std::string> tar = gunzipped(archive);
  if (!tar) return tar.error();
  auto files = files_in(*tar);
  if (!files) return files.error();
  for (const std::string_view name : {meta_file, state_file}) {
    if (!files->contains(name)) return unreadable(fmt::format("it has no {}", name));
    if ((*files)[sums_file].find(sum_line(name, files->at(name))) == std::string_view::npos) {
      return unreadable(fmt::format("hash check failed for \"{}\"", name));
    }
  }
  return std::string(files->at(state_file));
}

}  // namespace stalemate::api::consul
