#include <unordered_map>

#include "objects/object_checker.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::invariants {
namespace {

std::optional<core::Preconditions> preconditions_of(const Message& request) {
  if (const auto* update = request.as<core::UpdateObject>())
    return core::Preconditions{update->object.uid, update->object.version};
  if (const auto* status = request.as<core::UpdateStatus>()) return status->preconditions;
  if (const auto* patch = request.as<core::PatchObject>()) return patch->preconditions;
  if (const auto* removal = request.as<core::DeleteObject>()) return removal->preconditions;
  return std::nullopt;
}

/// Whoever sends it, a write lands only if its preconditions hold. A change carries the number of
/// its request, and the answer shows what that request was.
class WritePreconditions : public ObjectChecker {
 public:
  WritePreconditions(const ledger::Ledger& ledger, sim::Referee& referee)
      : ObjectChecker(ledger, referee) {
    watch(&WritePreconditions::on_object);
    referee.feed().on_answer([this](const sim::AnsweredCall& answered) {
      const IncomingCall& call = answered.call;
      if (call.caller != call.origin.process || !call.request->subject().writes) return;
      check_preconditions(*call.request, call.origin.request);
    });
  }

 private:
  void on_object(const ObjectChange& change) {
    if (change.before != nullptr)
      replaced_.try_emplace(change.writer.request, change.before->object);
  }

  void check_preconditions(const Message& request, EventNumber number) {
    const std::optional<core::Preconditions> asked = preconditions_of(request);
    const auto replaced = replaced_.extract(number);
    if (!asked || !replaced) return;
    const core::Object& object = *replaced.mapped();
    if ((asked->uid == core::Uid{} || asked->uid == object.uid) &&
        (asked->version == 0 || asked->version == object.version))
      return;
    referee().report({.what = "a write landed although its precondition did not hold",
                      .keys = {key_of(object.key)},
                      .expected = fmt::format("a conflict for '{}'", to_text(request.subject())),
                      .actual = "it applied to " + object.describe()});
  }

  // By the request's delivery. Never iterated.
  std::unordered_map<EventNumber, core::ObjectPtr> replaced_;
};

}  // namespace

std::unique_ptr<sim::Checker> watch_preconditions(const ledger::Ledger& ledger,
                                                  sim::Referee& referee) {
  return make<WritePreconditions>(ledger, referee);
}

}  // namespace stalemate::invariants
