#include "stalemate/fakes/cloud.hpp"

#include "common.hpp"
#include "stalemate/world/cloud.hpp"

namespace stalemate::world {
namespace {

struct CloudPart : sim::Part {
  core::CloudResources resources;
};

Rows cloud_rows(Stage& stage) {
  Rows rows;
  for (const auto& [key, part] : cloud_resources(stage)) {
    rows.push_back(
        {to_text(key.type), key.name, part.service.name, part.service.ns, part.shared()});
  }
  return rows;
}

}  // namespace

void add_cloud(sim::WorldType& world, const std::string& subsystem, const std::string& needs) {
  world.build.emplace_back(
      [](const Value& /*setup*/, Stage& stage) { stage.add_part<CloudPart>(); });
  world.add_process(
      {"cloud", {}, sim::Exposure::lasting, subsystem, needs}, [](Process& process, Stage& stage) {
        return std::make_shared<fakes::Cloud>(process, stage.part<CloudPart>().resources);
      });
  world.tables.push_back(
      {"cloud-resources",
       "The resources that the cloud holds.",
       needs,
       {param::choice<core::CloudType>("type", "What sort of resource it is."),
        param::text("name", "The cloud's name for it."),
        param::text("service", "The Service, or other object, that it was built for.")
            .holding(possible_object_names),
        param::text("namespace", "That object's namespace.").holding(possible_object_names),
        param::flag("shared", "Whether objects share it.")},
       cloud_rows});
}

std::vector<sim::CallPattern> cloud_calls(std::vector<core::CloudType> types) {
  if (types.empty()) {
    for (const auto name : names_of(core::CloudType{}))
      types.push_back(from_text<core::CloudType>(name));
  }
  std::vector<sim::CallPattern> calls{{"list", "CloudResource"}};
  for (const core::CloudType type : types) {
    calls.push_back({"create", to_text(type), true});
    calls.push_back({"delete", to_text(type), true});
  }
  return calls;
}

const core::CloudResources& cloud_resources(const Stage& stage) {
  return stage.part<CloudPart>().resources;
}

}  // namespace stalemate::world
