#include "build_name.hpp"

#include <span>

#include <fmt/core.h>
#include <link.h>

#include "stalemate/fuzz/files.hpp"
#include "stalemate/runtime/hash.hpp"

namespace stalemate::cli {
namespace {

/// The linker's own hash of the program, which saves reading all of it. Empty if it made none.
std::string_view linker_build_id(const dl_phdr_info& program) {
  for (const auto& segment : std::span(program.dlpi_phdr, program.dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    const auto padded = [&](std::size_t size) {
      const std::size_t unit = segment.p_align == 8 ? 8 : 4;
      return (size + unit - 1) / unit * unit;
    };
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives its addresses as integers
    const auto* notes = reinterpret_cast<const char*>(program.dlpi_addr + segment.p_vaddr);
    for (std::size_t offset = 0; offset < segment.p_memsz;) {
      const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes + offset);
      const std::size_t content = offset + padded(sizeof note + note.n_namesz);
      if (note.n_type == NT_GNU_BUILD_ID) return {notes + content, note.n_descsz};
      offset = content + padded(note.n_descsz);
    }
  }
  return {};
}

std::uint64_t hash_of_program() {
  std::string_view id;
  // The first object listed is the program itself.
  ::dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* found) {
        *static_cast<std::string_view*>(found) = linker_build_id(*object);
        return 1;
      },
      &id);
  return id.empty() ? hash_text(fuzz::read_file("/proc/self/exe")) : hash_text(id);
}

}  // namespace

const std::string& build_name() {
  static const std::string name =
      fmt::format("{}-{:08x}", STALEMATE_VERSION, hash_of_program() >> 32U);
  return name;
}

}  // namespace stalemate::cli
