#include "judging/panics.hpp"

#include <algorithm>

#include <re2/re2.h>

namespace stalemate::program {
namespace {

constexpr std::size_t longest_quoted = 300;

std::optional<std::string> first_line_like(std::span<const sim::OutputLine> output,
                                           const RE2& pattern) {
  const auto line = std::ranges::find_if(
      output, [&](const sim::OutputLine& one) { return RE2::PartialMatch(one.text, pattern); });
  return line != output.end() ? std::optional(line->text.substr(0, longest_quoted)) : std::nullopt;
}

}  // namespace

std::optional<std::string> fatal_panic(const End& end, std::span<const sim::OutputLine> output,
                                       bool is_under_fault) {
  static const RE2 always_a_mistake(
      R"(^panic: .*(runtime error|interface conversion|nil map|closed channel)|^fatal error: )"
      R"(|^(Attribute|Index|Key|Name|Reference|Type|UnboundLocal|ZeroDivision)Error: )");
  static const RE2 any_panic(R"(^panic: |^[\w.]*(Error|Exception): |panicked at )");
  static const RE2 fatal_signal("(?i)segmentation|SEGV|bus error|illegal instruction");
  if (!end.failed) return std::nullopt;
  if (RE2::PartialMatch(end.how, fatal_signal)) return "it " + end.how;
  // An exception that it logged and survived is no cause of its end.
  const auto last_words = std::ranges::find_if(
      output, [&](const sim::OutputLine& line) { return output.back().time - line.time < 1s; });
  return first_line_like({last_words, output.end()}, is_under_fault ? always_a_mistake : any_panic);
}

std::optional<std::string> recovered_panic(std::span<const sim::OutputLine> output) {
  static const RE2 caught("Observed a panic");
  return first_line_like(output, caught);
}

}  // namespace stalemate::program
