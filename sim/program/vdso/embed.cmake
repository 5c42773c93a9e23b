# Writes the source file TO, which holds the bytes of the file FROM.
file(READ "${FROM}" digits HEX)
string(REGEX REPLACE ".." "\\\\x\\0" escapes "${digits}")
file(WRITE "${TO}" "#include <string_view>
namespace stalemate::program {
std::string_view vdso_image() {
  static constexpr char bytes[] = \"${escapes}\";
  return {bytes, sizeof bytes - 1};
}
}
")
