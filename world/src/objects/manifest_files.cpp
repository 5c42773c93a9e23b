// The paths of manifests in a scenario. They become objects when the file is read, so that a plan
// which is saved later needs no other file.
#include "stalemate/sim/plan/manifest_files.hpp"

#include <algorithm>

#include "objects/registry.hpp"
#include "stalemate/sim/plan/plan.hpp"

namespace stalemate::world {
namespace {

constexpr const char* install_key = "install";

/// Null if there is none.
Value* field_of(Value& record, std::string_view key) {
  const auto found = std::ranges::find(record.fields(), key, &sim::Field::key);
  return found != record.fields().end() ? &found->value : nullptr;
}

/// Each item is a path, or an object in place. A path that cannot be read is left out.
Value objects_for(const Value& items, sim::ManifestReader& files, sim::InputErrors& mistakes) {
  std::vector<Value> objects;
  for (const sim::Field& item : items.fields()) {
    if (item.value.type() != Value::Type::text) {
      objects.push_back(item.value);
      continue;
    }
    if (mistakes.full()) continue;
    try {
      std::ranges::move(files.read(item.value.text()), std::back_inserter(objects));
    } catch (const sim::InputError& error) {
      mistakes.add(sim::InputError(error.what(), item.value.position()));
    }
  }
  sim::order_for_creation(objects);
  Value list = Value::list(std::move(objects));
  list.set_position(items.position());
  return list;
}

Value list_of_one(const Value& item) {
  Value list = Value::list({item});
  list.set_position(item.position());
  return list;
}

/// What is malformed is left as it is, and is reported when the plan is checked.
void put_objects_in_place(sim::Plan& plan, sim::ManifestReader& files,
                          const sim::WorldType& world) {
  sim::InputErrors mistakes;
  const sim::Verb* apply = world.find_verb("apply");
  const auto note_kinds = [&](const Value& objects) {
    for (const sim::Field& item : objects.fields())
      apply->extend_setup(Value::record({{"object", item.value}}), plan.world);
  };
  Value* cluster = field_of(plan.world, kubernetes_feature);
  if (Value* install = cluster != nullptr ? field_of(*cluster, install_key) : nullptr) {
    if (install->type() == Value::Type::text) *install = list_of_one(*install);
    if (install->type() == Value::Type::list) {
      *install = objects_for(*install, files, mistakes);
      // A copy, since the set-up changes meanwhile.
      note_kinds(Value(*install));
    }
  }
  for (sim::Step& step : plan.steps) {
    if (step.verb != apply) continue;
    Value& args = step.args;
    if (args["file"].type() == Value::Type::text && !args["object"].given() &&
        !args["objects"].given()) {
      Value objects = objects_for(list_of_one(args["file"]), files, mistakes);
      if (!objects.fields().empty()) args.set("objects", std::move(objects));
      args.erase("file");
    }
    note_kinds(args["objects"]);
  }
  mistakes.throw_if_any();
}

}  // namespace

Param install_param() {
  Param item = manifest_param(install_key, "A manifest, or the path of a file or folder of them.");
  item.may_be_path = true;
  Param install =
      param::list(install_key,
                  "Objects that exist before the first step. Paths are relative to the scenario.",
                  std::move(item))
          .drawn(Drawn::never);
  // Without one of them, a program might fail in the same way and for a worse reason.
  install.is_never_shrunk = true;
  return install;
}

void declare_manifest_files(sim::WorldType& world) {
  world.read_files.emplace_back(put_objects_in_place);
  world.preparations.push_back(
      {[](const Value& setup) { return !setup[kubernetes_feature][install_key].fields().empty(); },
       [](Stage& stage, const Value& setup) {
         return apply_manifests(stage, setup[kubernetes_feature][install_key]);
       }});
}

}  // namespace stalemate::world
