#include "build_name.hpp"

#include <fstream>
#include <stdexcept>

#include <fmt/format.h>

#include "stalemate/runtime/hash.hpp"

namespace stalemate::cli {
namespace {

// A block at a time, since each worker would inherit the memory that held the whole.
std::uint64_t hash_of_this_program() {
  std::ifstream program("/proc/self/exe", std::ios::binary);
  if (!program) throw std::runtime_error("cannot read /proc/self/exe");
  std::string block(std::size_t{64} << 10U, '\0');
  std::uint64_t hash = 0;
  while (program.read(block.data(), std::ssize(block)).gcount() > 0)
    hash = mix(hash, std::string_view(block).substr(0, program.gcount()));
  return hash;
}

}  // namespace

const std::string& build_name() {
  static const std::string name =
      fmt::format("{}-{:08x}", STALEMATE_VERSION, hash_of_this_program() >> 32U);
  return name;
}

}  // namespace stalemate::cli
