#include "samples/learn.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include <fmt/format.h>

#include "samples/admission.hpp"
#include "samples/trial.hpp"
#include "samples/values.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"

namespace stalemate::aimed {
namespace {

std::string kind_of(const Value& manifest) {
  return manifest["kind"].text();
}

bool is_custom(const Value& manifest) {
  return core::built_in_schema(manifest["apiVersion"].text(), kind_of(manifest)).empty();
}

bool is_same_object(const Value& one, const Value& other) {
  return kind_of(one) == kind_of(other) && one["metadata"]["name"] == other["metadata"]["name"] &&
         one["metadata"]["namespace"] == other["metadata"]["namespace"];
}

/// Samples of one custom kind are alternatives as a rule, so one of each other kind will do.
std::vector<Value> companions_of(const Value& sample, const std::vector<Value>& all) {
  std::vector<Value> companions{sample};
  for (const Value& other : all) {
    const auto makes_it_needless = [&](const Value& taken) {
      return is_custom(other) ? kind_of(taken) == kind_of(other) : is_same_object(taken, other);
    };
    if (std::ranges::none_of(companions, makes_it_needless)) companions.push_back(other);
  }
  companions.erase(companions.begin());
  return companions;
}

Json schema_in(const Json& definition, const Json& manifest) {
  const std::string api_version = manifest.value("apiVersion", "");
  for (const Json& version : member(definition["spec"], "versions")) {
    if (api_version.ends_with("/" + version.value("name", "")))
      return member(member(version, "schema"), "openAPIV3Schema");
  }
  return nullptr;
}

class Learner {
 public:
  Learner(const Target& target, sim::Runner& runner)
      : target_(target), runner_(runner), lessons_{setup_of(target)} {
    std::ranges::transform(target.install, std::back_inserter(installed_), document_of);
  }

  void try_sample(const Value& manifest, const std::vector<Value>& all) {
    Sample sample{.manifest = document_of(manifest), .companions = companions_of(manifest, all)};
    const Trial trial = last_trial_ = try_out(runner_, lessons_.setup, sample);
    if (!trial.acts) {
      if (is_custom(manifest)) ignored_.try_emplace(kind_of(manifest), trial.reads_its_kind);
      return;
    }
    acted_on_.insert(kind_of(manifest));
    sample.children = trial.children;
    sample.pods = trial.pods;
    sample.reaction_time = trial.reaction_time;
    add_edits(sample);
    lessons_.samples.push_back(std::move(sample));
  }

  Lessons lessons() && {
    if (lessons_.samples.empty()) {
      throw std::runtime_error(
          fmt::format("the program never acted on a sample, so a search would prove nothing; {}",
                      last_trial_.account));
    }
    for (const auto& [kind, is_read] : ignored_) {
      if (acted_on_.contains(kind)) continue;
      (is_read ? lessons_.notes : lessons_.gaps)
          .push_back(fmt::format("the program never {} the samples of the kind {}",
                                 is_read ? "acted on" : "even read", kind));
    }
    return std::move(lessons_);
  }

 private:
  void add_edits(Sample& sample) {
    const Json definition = definition_of(sample.manifest, installed_);
    const std::string kind = sample.manifest.value("kind", "");
    if (definition.is_null()) {
      const core::Kind* built_in = core::find_built_in_kind(kind);
      sample.is_namespaced = built_in == nullptr || built_in->namespaced;
      sample.edits = edits_of(sample.manifest, built_in_schema(sample.manifest));
    } else {
      const Json& spec = definition["spec"];
      sample.is_namespaced = member(spec, "scope") == "Namespaced";
      if (has_webhook(installed_, spec.value("group", ""), spec["names"].value("plural", ""))) {
        note(fmt::format("a webhook guards the kind {}, so its samples are not edited", kind));
        return;
      }
      sample.edits = edits_of(sample.manifest, schema_in(definition, sample.manifest));
    }
    drop_refused_edits(target_, sample.manifest, sample.is_namespaced, sample.edits);
    if (sample.edits.empty())
      note(fmt::format("a sample of the kind {} has no field that can safely be edited", kind));
  }

  void note(std::string text) {
    if (std::ranges::count(lessons_.notes, text) == 0) lessons_.notes.push_back(std::move(text));
  }

  const Target& target_;
  sim::Runner& runner_;
  Lessons lessons_;
  std::vector<Json> installed_;
  Trial last_trial_;
  std::set<std::string> acted_on_;
  /// The custom kinds of samples that it did not act on, and whether it read each.
  std::map<std::string, bool> ignored_;
};

}  // namespace

Lessons learn_from_samples(const Target& target, const std::vector<Value>& manifests,
                           sim::Runner& runner) {
  Learner learner(target, runner);
  // Built-in objects beside an operator's own are there to be referred to.
  const bool has_custom = std::ranges::any_of(manifests, is_custom);
  for (const Value& manifest : manifests) {
    if (kind_of(manifest) == "Namespace" && manifests.size() > 1) continue;
    if (!has_custom || is_custom(manifest)) learner.try_sample(manifest, manifests);
  }
  return std::move(learner).lessons();
}

}  // namespace stalemate::aimed
