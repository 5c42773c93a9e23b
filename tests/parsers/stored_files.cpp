#include "consul/archive.hpp"
#include "parsers/parsers.hpp"
#include "stalemate/core/catalog/snapshot.hpp"
#include "stalemate/fuzz/nights/night.hpp"
#include "stalemate/reports/campaign_report.hpp"
#include "stalemate/runtime/hash.hpp"
#include "stalemate/sim/plan/field_path.hpp"
#include "stalemate/sim/plan/manifest_files.hpp"
#include "stalemate/sim/plan/scenario_file.hpp"
#include "support/built_in_world.hpp"
#include "support/scratch_folder.hpp"

namespace stalemate::test {
namespace {

template <class Read>
void allowing_refusal(Read read) {
  try {
    read();
  } catch (const sim::InputError& error) {
    STALEMATE_ASSERT(*error.what() != '\0');
  }
}

void load_and_save(std::string_view snapshot) {
  const Result<core::CatalogTables> tables = core::load_snapshot(snapshot);
  if (!tables) return;
  const std::string saved = core::save_snapshot(*tables);
  STALEMATE_ASSERT(core::save_snapshot(*core::load_snapshot(saved)) == saved);
}

}  // namespace

void fuzz_scenario(std::string_view bytes) {
  std::optional<sim::Scenario> scenario;
  allowing_refusal([&] { scenario = sim::parse_scenario(bytes, built_in_world()); });
  if (!scenario) return;
  STALEMATE_ASSERT(sim::parse_scenario(sim::print_scenario(*scenario), built_in_world()) ==
                   *scenario);
}

void fuzz_manifest(std::string_view bytes) {
  std::vector<sim::Value> objects;
  allowing_refusal([&] { objects = sim::parse_manifests(bytes); });
  for (const sim::Value& object : objects) {
    STALEMATE_ASSERT(sim::parse_manifests(to_text(object)) == std::vector{object});
    sim::Value from_file = object;
    from_file.set_file("file");
    STALEMATE_ASSERT(!sim::describe_refusal(from_file, bytes.substr(0, 200)).empty());
    allowing_refusal([&] {
      const std::string_view line = bytes.substr(0, bytes.find('\n'));
      sim::values_at(object, sim::parse_field_path(line.substr(line.starts_with('#') ? 1 : 0)));
    });
  }

  static const ScratchFolder folder;
  folder.write("kustomization.yaml", bytes);
  // Its resources could lead to any file of the machine.
  if (bytes.find_first_of("/\\") != std::string_view::npos ||
      bytes.find("..") != std::string_view::npos || bytes.find('\0') != std::string_view::npos)
    return;
  allowing_refusal([&] { sim::ManifestReader().read(folder.path()); });
}

void fuzz_snapshot(std::string_view bytes) {
  load_and_save(bytes);
  if (const auto state = api::consul::unpack_snapshot(bytes)) load_and_save(*state);

  constexpr std::size_t checksum_size = 8;
  if (bytes.size() < checksum_size) return;
  std::string sealed(bytes.substr(0, bytes.size() - checksum_size));
  for (std::uint64_t hash = hash_text(sealed); sealed.size() < bytes.size(); hash >>= 8U) {
    sealed += static_cast<char>(hash);
  }
  load_and_save(sealed);
}

void fuzz_campaign_file(std::string_view bytes) {
  static const ScratchFolder folder;
  const std::filesystem::path file = folder.write("file", bytes);
  allowing_refusal([&] {
    const auto summary = fuzz::read_summary(file);
    if (!summary) return;
    const reports::CampaignReport report{*summary};
    for (const std::string& form : {to_text(report), to_json(report), to_junit(report),
                                    to_html(report), to_markdown(report)}) {
      STALEMATE_ASSERT(!form.empty());
    }
  });
  allowing_refusal([&] { fuzz::read_accepted(file); });
  allowing_refusal([&] { fuzz::check_history(file); });
  STALEMATE_ASSERT(text_of(file) == bytes);
}

}  // namespace stalemate::test
