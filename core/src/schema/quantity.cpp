// Quantities such as "500m" and "1.5Gi". The arithmetic is on decimal digits, so it is exact.
#include <algorithm>
#include <array>
#include <charconv>

#include "schema/parts.hpp"

namespace stalemate::core::manifest {
namespace {

constexpr std::size_t longest_quantity = 200;
constexpr auto decimal_suffixes =
    std::to_array<std::string_view>({"n", "u", "m", "", "k", "M", "G", "T", "P", "E"});
constexpr auto binary_suffixes =
    std::to_array<std::string_view>({"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"});
constexpr int smallest_exponent = -9;
constexpr int largest_exponent = 18;

/// `digits` times ten to the power `exponent`.
struct Decimal {
  std::string digits;
  int exponent = 0;

  /// `digits` becomes `digits * factor + carry`.
  void multiply(int factor, int carry = 0) {
    for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit, carry /= 10) {
      carry += (*digit - '0') * factor;
      *digit = static_cast<char>('0' + carry % 10);
    }
    if (carry > 0) digits.insert(0, std::to_string(carry));
  }

  /// Zero is left with no digits.
  void trim() {
    digits.erase(0, digits.find_first_not_of('0'));
    for (; digits.ends_with('0'); ++exponent) digits.pop_back();
  }

  void round_up(int finest) {
    trim();
    if (digits.empty() || exponent >= finest) return;
    digits.erase(digits.size() - std::min<std::size_t>(digits.size(), finest - exponent));
    exponent = finest;
    multiply(1, 1);
    trim();
  }
};

/// Empty for a fraction or a small number, which are shown in decimal.
std::string binary_text(const Decimal& amount) {
  constexpr std::int64_t step = 1024;
  if (amount.exponent < 0) return {};
  const std::string digits = amount.digits + std::string(amount.exponent, '0');
  // A number that is too large leaves it at the cap.
  std::int64_t number = std::numeric_limits<std::int64_t>::max();
  std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (number < step) return {};
  std::size_t power = 0;
  for (; number % step == 0; ++power) number /= step;
  return std::to_string(number).append(binary_suffixes.at(power));
}

std::string decimal_text(Decimal amount, bool with_exponent) {
  for (; amount.exponent % 3 != 0 || (!with_exponent && amount.exponent > largest_exponent);
       --amount.exponent)
    amount.digits += '0';
  if (with_exponent && amount.exponent != 0)
    return amount.digits + "e" + std::to_string(amount.exponent);
  return amount.digits.append(decimal_suffixes.at((amount.exponent - smallest_exponent) / 3));
}

}  // namespace

std::optional<std::string> canonical_quantity(std::string_view text, int finest) {
  static const RE2 form(R"(([-+]?)(\d*)(?:\.(\d*))?([KMGTPE]i|[numkMGTPE]|[eE][-+]?\d{1,4})?)");
  std::string sign;
  std::string whole;
  std::string fraction;
  std::string suffix;
  if (text.empty() || text.size() > longest_quantity ||
      !RE2::FullMatch({text.data(), text.size()}, form, &sign, &whole, &fraction, &suffix))
    return std::nullopt;

  Decimal amount{whole + fraction, -static_cast<int>(fraction.size())};
  const bool is_binary = suffix.ends_with('i');
  const bool with_exponent = !is_binary && suffix.size() > 1;
  if (is_binary) {
    for (std::size_t power = 0; binary_suffixes.at(power) != suffix; ++power) amount.multiply(1024);
  } else if (with_exponent) {
    amount.exponent += std::stoi(suffix.substr(1));
  } else {
    const auto place = std::ranges::find(decimal_suffixes, suffix) - decimal_suffixes.begin();
    amount.exponent += smallest_exponent + 3 * static_cast<int>(place);
  }
  // Kubernetes keeps a text such as "1.500" or "+5", which it takes to be canonical already.
  if (!is_binary && amount.exponent >= finest && amount.exponent % 3 == 0 &&
      whole.find_first_not_of('0') != std::string::npos && !amount.digits.ends_with("000") &&
      amount.digits.size() <= largest_exponent)
    return std::string(text);

  amount.round_up(finest);
  if (amount.digits.empty()) return "0";
  const std::string binary = is_binary ? binary_text(amount) : "";
  std::string canonical =
      (sign == "-" ? "-" : "") + (binary.empty() ? decimal_text(amount, with_exponent) : binary);
  // What is stored must be within the limits too, or the object could not be written again.
  if (canonical.size() > longest_quantity || !RE2::FullMatch(canonical, form)) return std::nullopt;
  return canonical;
}

}  // namespace stalemate::core::manifest
