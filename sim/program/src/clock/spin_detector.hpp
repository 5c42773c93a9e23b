#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <vector>

namespace stalemate::program {

/// Follows a thread instruction by instruction, to tell a spin from a long computation. In a spin
/// the registers come back to the same values. The thread is then led to the one point of its loop
/// whose digest is least, so where it gives way does not depend on when we began to look.
class SpinDetector {
 public:
  enum class Verdict : std::uint8_t { undecided, spins, computes };

  Verdict on_step(std::uint64_t digest_of_registers) {
    if (least_ == digest_of_registers) return Verdict::spins;
    const auto earlier = std::ranges::find(seen_, digest_of_registers);
    if (!least_ && earlier != seen_.end()) least_ = *std::min_element(earlier, seen_.end());
    seen_.push_back(digest_of_registers);
    return seen_.size() < (least_ ? 2 : 1) * longest_loop ? Verdict::undecided : Verdict::computes;
  }

 private:
  static constexpr std::size_t longest_loop = 1500;

  std::vector<std::uint64_t> seen_;
  std::optional<std::uint64_t> least_;
};

}  // namespace stalemate::program
