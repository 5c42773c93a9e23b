#include <unordered_map>

#include "common/violations.hpp"
#include "objects/object_checker.hpp"
#include "stalemate/records/object_requests.hpp"

namespace stalemate::invariants {
namespace {

/// An answer must be no older than what was durable when its request was sent.
class ObjectReads : public ObjectChecker {
 public:
  ObjectReads(const ledger::Ledger& ledger, sim::Referee& referee)
      : ObjectChecker(ledger, referee) {
    referee.feed().on_call([this](const sim::SentCall& call) { on_call(call); });
    referee.feed().on_answer([this](const sim::AnsweredCall& answered) { on_answer(answered); });
  }

 private:
  struct Floor {
    core::Version least = 0;
    /// For a get.
    core::Uid uid{};
  };

  void on_call(const sim::SentCall& call) {
    const core::ObjectTables& store = *objects().store;
    if (const auto* get = call.request.as<core::GetObject>()) {
      const core::ObjectPtr object = store.find(get->key);
      floors_[&call.request] = object ? Floor{object->version, object->uid} : Floor{store.version};
    } else if (const auto* list = call.request.as<core::ListObjects>()) {
      floors_[&call.request] = {list->not_older_than.value_or(store.version)};
    }
  }

  void on_answer(const sim::AnsweredCall& answered) {
    const Message& request = *answered.call.request;
    if (request.as<core::GetObject>() == nullptr && request.as<core::ListObjects>() == nullptr)
      return;
    const auto floor = floors_.extract(&request);
    if (!floor || !is_stale(answered, floor.mapped())) return;
    referee().report(stale_read(request, floor.mapped().least, ledger().name_of(answered.server)));
  }

  bool is_stale(const sim::AnsweredCall& answered, const Floor& floor) const {
    const auto* get = answered.call.request->as<core::GetObject>();
    if (get == nullptr) {
      return answered.answer && (*answered.answer)->as<core::ObjectList>()->version < floor.least;
    }
    if (answered.answer) return (*(*answered.answer)->as<core::ObjectPtr>())->version < floor.least;
    const core::ObjectPtr now = objects().store->find(get->key);
    return answered.answer.failed_with(Code::not_found) && now && now->uid == floor.uid;
  }

  std::unordered_map<const Message*, Floor> floors_;  // Never iterated.
};

}  // namespace

std::unique_ptr<sim::Checker> watch_object_reads(const ledger::Ledger& ledger,
                                                 sim::Referee& referee) {
  return make<ObjectReads>(ledger, referee);
}

}  // namespace stalemate::invariants
