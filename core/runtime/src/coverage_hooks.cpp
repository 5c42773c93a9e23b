// Code with edge counters announces them at start-up. libFuzzer's definitions replace these, which
// serve the programs that do not link it.
#include <cstdint>

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] void __sanitizer_cov_8bit_counters_init(char* /*first*/, char* /*end*/) {}
extern "C" [[gnu::weak]] void __sanitizer_cov_pcs_init(const std::uintptr_t* /*first*/,
                                                       const std::uintptr_t* /*end*/) {}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
