// A user's controllers on the built-in world's parts.
#include "stalemate/parts.hpp"

#include <gmock/gmock.h>

#include "support/play.hpp"

namespace stalemate::world {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view note_kind = "Note";
constexpr std::string_view note_finalizer = "example.com/note";

/// Calls `act` with each Note that changes.
class NoteController {
 public:
  using Act = std::function<void(Blocking&, Address api, const core::Object&)>;

  NoteController(Process& process, const std::vector<Address>& servers, const Act& act)
      : api_(process, servers),
        notes_(api_, note_kind, [this, act](const core::Object*, const core::Object* note) {
          if (note == nullptr) return;
          api_.process().spawn(run_blocking(
              api_.process(),
              [this, act, seen = *note](Blocking& io) { act(io, api_.current(), seen); }));
        }) {}

  std::vector<const core::ObjectCache*> caches() const {
    return {tampered != nullptr ? tampered : &notes_.cache()};
  }

  const core::ObjectCache* tampered = nullptr;

 private:
  core::ServerList api_;
  core::Informer notes_;
};

class OwnController : public testing::Test {
 protected:
  OwnController() {
    objects.add_kind({{note_kind}});
    objects.add_apply_verb("apply-note", note_kind, {}, [](const sim::Value&, core::Object&) {});
  }

  void add(ControllerType type, const NoteController::Act& act) {
    type.name = "note-controller";
    type.calls = {informer_calls(note_kind, {"patch", "delete"})};
    objects.add_controller(std::move(type), [this, act](Process& process, sim::Stage& stage) {
      auto controller = std::make_shared<NoteController>(process, api_servers(stage), act);
      controller->tampered = tampered;
      return controller;
    });
  }
  std::string complaints_about(const std::string& steps) const {
    world.validate();
    return test::complaints(test::play(world, "steps: [apply-note: {name: a}, " + steps + "]"));
  }

  sim::WorldType world;
  Objects objects = add_object_store(world);
  const core::ObjectCache* tampered = nullptr;
};

void ignore_note(Blocking& /*io*/, Address /*api*/, const core::Object& /*note*/) {}

void delete_note(Blocking& io, Address api, const core::Object& note) {
  EXPECT_TRUE(io.call(api, core::DeleteObject{note.key}));
}

TEST_F(OwnController, GetsTheStoreWithItsFaultsAndOnlyItsInvariants) {
  add({}, ignore_note);
  EXPECT_EQ(complaints_about("stale-relist: {process: note-controller, for: 2s}, wait: 3s, "
                             "expect: {table: objects, where: {kind: Note}, count: 1}"),
            "");
  EXPECT_THAT(sim::names_in(world.invariants), Contains("finalizers-hold"));
  EXPECT_THAT(sim::names_in(world.invariants), Not(Contains("history-minimal")));
  EXPECT_EQ(world.find_verb("apply-service"), nullptr);
  EXPECT_THROW(objects.add_kind({{note_kind}}), std::invalid_argument);
}

TEST_F(OwnController, MustReleaseItsFinalizer) {
  add({.finalizers = {{note_kind, note_finalizer}}}, ignore_note);
  EXPECT_THAT(complaints_about("add-finalizer: {kind: Note, name: a, finalizer: example.com/note}, "
                               "delete: {kind: Note, name: a}"),
              HasSubstr("never released its finalizer"));
}

TEST_F(OwnController, MayNotDeleteWithoutARule) {
  add({}, delete_note);
  EXPECT_THAT(complaints_about("settle"), HasSubstr("deleted a Note that was wanted"));
}

TEST_F(OwnController, MayDeleteWhatItsRuleAllows) {
  add({.may_delete = [](const sim::Stage&,
                        const core::Object& note) { return note.name() == "a"; }},
      delete_note);
  EXPECT_EQ(complaints_about("settle"), "");
  EXPECT_THAT(complaints_about("apply-note: {name: b}"), HasSubstr("that was wanted"));
}

TEST_F(OwnController, HasItsCachesChecked) {
  const core::ObjectCache empty{note_kind};
  tampered = &empty;
  add({}, ignore_note);
  EXPECT_THAT(complaints_about("settle"), HasSubstr("no such object in note-controller"));
}

TEST(OwnWorld, MayGiveItsKindTheNameOfABuiltInOne) {
  for (const char* kind : {"Pod", "Service", "StatefulSet", "ControllerRevision"}) {
    sim::WorldType world;
    Objects objects = add_object_store(world);
    objects.add_kind({{.name = kind, .group = "example.com"}});
    objects.add_apply_verb("make", kind, {}, [](const sim::Value&, core::Object&) {});
    const std::string steps =
        "steps: [make: {name: a}, settle, delete: {name: a, kind: " + std::string(kind) +
        "}, settle, expect: {table: objects, count: 0}]";
    EXPECT_EQ(test::complaints(test::play(world, steps)), "") << kind;
  }
}

TEST(OwnWorld, HasItsCheckAtRestMadeOnceALastingFaultHasEnded) {
  sim::WorldType world;
  add_object_store(world);
  int checks = 0;
  world.check_at_rest("counted", "", [&](sim::Stage&, sim::Referee&) { ++checks; });
  test::play(world, "steps: [crash: {process: garbage-collector, outlast-settle: true}]",
             sim::options_of({}));
  EXPECT_EQ(checks, 1);
}

TEST(OwnWorld, CanWriteToACatalogThatIsAlwaysThere) {
  sim::WorldType world;
  add_catalog(world);
  world.add_process({"registrar"}, [](Process& process, sim::Stage& stage) {
    process.spawn(run_blocking(process, [server = catalog_servers(stage).front()](Blocking& io) {
      while (!io.call(server, core::Register{{.name = "outside", .address = "192.0.2.1"}}))
        io.sleep(1s);
    }));
    return nullptr;
  });
  std::size_t nodes = 0;
  world.check_at_rest("counted", "", [&](sim::Stage& stage, sim::Referee&) {
    nodes = stored_catalog(stage).nodes.size();
  });
  EXPECT_EQ(
      test::complaints(test::play(
          world, "steps: [settle, expect: {table: nodes, where: {node: outside}, count: 1}]")),
      "");
  EXPECT_EQ(nodes, 2);
}

}  // namespace
}  // namespace stalemate::world
