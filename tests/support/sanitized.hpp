#pragma once

namespace stalemate::test {

/// The sanitizer build runs plans about thirty times slower, so the longest searches cut their
/// work.
#ifdef STALEMATE_SANITIZED
inline constexpr bool sanitized = true;
#else
inline constexpr bool sanitized = false;
#endif

}  // namespace stalemate::test
