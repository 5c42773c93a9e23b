#include "manifest_flags.hpp"

#include <fmt/format.h>

#include "run_progress.hpp"
#include "stalemate/fuzz/storage/campaign_folder.hpp"
#include "stalemate/sim/plan/manifest_files.hpp"

namespace stalemate::cli {
namespace {

std::vector<sim::Value> objects_at(const Invocation& invocation,
                                   const std::vector<std::string>& paths) {
  sim::ManifestReader reader;
  std::vector<sim::Value> objects = reader.read_all(paths);
  for (const std::string& note : reader.notes()) warnings_of(invocation)(note);
  for (const sim::Value& object : objects) invocation.outputs.protect(std::string(object.file()));
  return objects;
}

std::string digest_of(const std::vector<sim::Value>& objects) {
  return fuzz::digest_of({{sim::Value::record({{"objects", sim::Value::list(objects)}})}});
}

}  // namespace

std::map<std::string, std::string> Manifests::settings() const {
  std::map<std::string, std::string> settings;
  if (!target.install.empty()) settings["--install"] = digest_of(target.install);
  if (!samples.empty()) settings["--samples"] = digest_of(samples);
  return settings;
}

std::optional<Manifests> read_manifests(const Invocation& invocation, const ManifestFlags& flags) {
  const bool has_any = !flags.install.empty() || !flags.samples.empty();
  const char* const flag = flags.samples.empty() ? "--install" : "--samples";
  program::ProgramWorld* const with_program = invocation.program_world;
  if (with_program == nullptr) {
    if (!has_any) return std::nullopt;
    throw sim::InputError(fmt::format("{} needs a command to run, last and after --", flag));
  }
  if (has_any && invocation.world.find_verb("apply") == nullptr)
    throw sim::InputError(fmt::format("{} needs a world with an object store", flag));

  Manifests manifests{{invocation.world, with_program->base(), invocation.outside->replaced,
                       objects_at(invocation, flags.install)},
                      objects_at(invocation, flags.samples)};
  if (has_any) {
    for (const std::string& note : aimed::check_manifests(manifests.target, manifests.samples))
      warnings_of(invocation)(note);
  }
  RunProgress progress(invocation, "learning the program's calls");
  with_program->learn_calls(progress.runner(),
                            aimed::with_installed({with_program->least_setup()},
                                                  manifests.target.install, with_program->base())
                                .world);
  return manifests;
}

aimed::AimedSearch aim_search(const Invocation& invocation, const Manifests& manifests,
                              fuzz::Search search) {
  aimed::AimedSearch aimed(manifests.target, manifests.samples, std::move(search),
                           RunProgress(invocation, "trying the samples").runner());
  for (const std::string& note : aimed.notes()) warnings_of(invocation)(note);
  return aimed;
}

}  // namespace stalemate::cli
