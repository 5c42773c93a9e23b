#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace stalemate::fuzz {

/// Makes the folders above `file`, and puts it in place by a rename, so that a reader, a kill or a
/// full disk meets the old text or the new and never a part. Throws std::system_error.
void write_file(const std::filesystem::path& file, std::string_view text);

/// Throws InputError, naming the file.
std::string read_file(const std::filesystem::path& file);

}  // namespace stalemate::fuzz
