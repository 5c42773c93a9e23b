#include "stalemate/runtime/file_request.hpp"

#include <algorithm>

#include <fmt/format.h>

namespace stalemate {

std::uint64_t FileRequest::size_after(std::uint64_t size) const {
  if (op == FileOp::truncate) return offset;
  const std::uint64_t start = op == FileOp::append ? size : std::min(offset, largest_file + 1);
  return std::max(size, start + bytes.size());
}

void FileRequest::apply_to(std::string& content) const {
  const std::uint64_t start = op == FileOp::append ? content.size() : offset;
  content.resize(size_after(content.size()));
  if (op != FileOp::truncate) content.replace(start, bytes.size(), bytes);
}

Status FileRequest::check(const std::string* content) const {
  const bool needs_file = op != FileOp::write && op != FileOp::append && op != FileOp::remove;
  if (content == nullptr && needs_file) {
    return Error{Code::not_found, fmt::format("there is no file '{}'", file)};
  }
  if (edits() && size_after(content != nullptr ? content->size() : 0) > largest_file) {
    return Error{Code::invalid,
                 fmt::format("the file '{}' would be larger than {} bytes", file, largest_file)};
  }
  return Done{};
}

}  // namespace stalemate
