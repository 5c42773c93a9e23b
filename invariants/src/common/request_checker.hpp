#pragma once

#include <functional>

#include "common/ledger_checker.hpp"

namespace stalemate::invariants {

/// What a state allows as the answer to a request.
enum class Stance : std::uint8_t { must_accept, may_refuse, must_refuse };

inline Stance accept_if(bool condition) {
  return condition ? Stance::must_accept : Stance::must_refuse;
}

/// How to judge one request. Both functions look at the state as it is when they are called.
struct Terms {
  std::string key;
  std::function<Stance()> stance;
  /// Whether the state is as the request would have it.
  std::function<bool()> fulfilled;
};

/// Follows each of the user's requests from its sending to its first answer. Others may write in
/// between, so the answer is in order if some state of that time bears it out.
class RequestChecker : public LedgerChecker {
 public:
  RequestChecker(const ledger::Ledger& ledger, sim::Referee& referee);

  void at_rest() override;

 protected:
  /// Empty for a request of another subsystem. The message outlives the terms.
  virtual std::optional<Terms> terms_of(const Message& request, Address server) = 0;

 private:
  struct Pending {
    MessagePtr request;
    Terms terms;
    bool could_accept = false;
    bool could_refuse = false;
    bool fulfilled = false;
  };

  void on_call(const sim::SentCall& call);
  void on_answer(const sim::AnsweredCall& answered);
  void look();
  void report(std::string what, const Pending& pending, std::string expected, std::string actual);

  std::vector<Pending> pending_;
  bool look_is_due_ = false;
};

}  // namespace stalemate::invariants
