#include "build_name.hpp"

#include <fmt/format.h>

#include "stalemate/fuzz/files.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::cli {

const std::string& build_name() {
  static const std::string name = fmt::format("{}-{:08x}", STALEMATE_VERSION,
                                              hash_text(fuzz::read_file("/proc/self/exe")) >> 32U);
  return name;
}

}  // namespace stalemate::cli
