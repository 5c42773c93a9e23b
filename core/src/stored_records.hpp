#pragma once

#include <string>
#include <string_view>

#include "stalemate/runtime/process.hpp"

// How a process keeps a record on its own disk. The file holds it twice, each time after a
// checksum, so that damage to one place loses nothing.
namespace stalemate::core {

/// The content of the file for an encoded record.
std::string to_stored(std::string_view record);

/// The encoded records of all the files whose names start with `prefix`. One with no sound copy is
/// left out, since the others are worth more than a process that cannot start.
DiskEntries read_stored(const Process& process, std::string_view prefix);

}  // namespace stalemate::core
