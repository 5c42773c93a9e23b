#include "general_checks/compare.hpp"

#include <algorithm>
#include <tuple>

namespace stalemate::program {
namespace {

using Objects = std::vector<const ObjectState*>;

/// Beyond this many siblings, to look for the likeliest pairs would take too long.
constexpr std::size_t most_candidates = 50;

std::string bare_name(const ObjectState& object) {
  return object.name.substr(object.name.find('/') + 1);
}

Signature presence_of(const ObjectState& object) {
  return presence_signature(object.kind, object.owner_kind);
}

/// Our own controllers keep these as they see fit, and they say nothing about the program.
bool is_others_history(const ObjectState& object) {
  return object.maker == Maker::other &&
         (object.kind == "ControllerRevision" ||
          (object.kind == "ReplicaSet" && object.field("spec.replicas") == "0"));
}

class Comparison {
 public:
  Comparison(const Snapshot& actual, const Snapshot& expected, const Signatures& periodic)
      : periodic_(periodic) {
    Objects ours = relevant(actual);
    Objects theirs = relevant(expected);
    pair_by_name(ours, theirs);
    drop_periodic(ours);
    drop_periodic(theirs);
    pair_siblings(ours, theirs);
    for (const auto& [one, other] : pairs_) compare_fields(*one, *other);
  }

  Differences differences() && {
    std::ranges::sort(differences_, {}, [](const Difference& difference) {
      const ObjectState& object = difference.object();
      return std::tuple(difference.path.starts_with("status"), object.maker == Maker::other,
                        object.ancestors.size(), !difference.path.empty(), object.key(),
                        difference.path, difference.actual, difference.expected);
    });
    return std::move(differences_);
  }

 private:
  static Objects relevant(const Snapshot& snapshot) {
    Objects objects;
    for (const ObjectState& object : snapshot) {
      if (!is_others_history(object)) objects.push_back(&object);
    }
    return objects;
  }

  void pair_by_name(Objects& ours, Objects& theirs) {
    std::map<std::string, const ObjectState*> unpaired;
    for (const ObjectState* object : theirs) {
      if (!object->has_generated_name) unpaired[object->key()] = object;
    }
    std::erase_if(ours, [&](const ObjectState* object) {
      const auto same = unpaired.extract(object->key());
      if (!same) return false;
      pairs_.emplace_back(object, same.mapped());
      if (periodic_.contains(presence_of(*object))) scheduled_in_both_.insert(bare_name(*object));
      return true;
    });
    std::erase_if(theirs, [&](const ObjectState* object) {
      return !object->has_generated_name && !unpaired.contains(object->key());
    });
  }

  void drop_periodic(Objects& unpaired) const {
    std::set<std::string> dropped;
    for (const ObjectState* object : unpaired) {
      if (periodic_.contains(presence_of(*object))) dropped.insert(object->key());
    }
    const auto is_dropped = [&](const std::string& key) { return dropped.contains(key); };
    std::erase_if(unpaired, [&](const ObjectState* object) {
      return is_dropped(object->key()) || std::ranges::any_of(object->ancestors, is_dropped);
    });
  }

  void pair_siblings(const Objects& ours, const Objects& theirs) {
    const auto family_of = [](const ObjectState* object) {
      return std::tuple(object->kind, object->name.substr(0, object->name.find('/') + 1),
                        object->ancestors.empty() ? "" : object->ancestors.back());
    };
    std::map<decltype(family_of(nullptr)), std::pair<Objects, Objects>> families;
    for (const ObjectState* object : ours) families[family_of(object)].first.push_back(object);
    for (const ObjectState* object : theirs) families[family_of(object)].second.push_back(object);
    Objects extra;
    Objects missing;
    for (auto& [family, members] : families) {
      while (!members.first.empty() && !members.second.empty())
        pair_likeliest(members.first, members.second);
      extra.insert(extra.end(), members.first.begin(), members.first.end());
      missing.insert(missing.end(), members.second.begin(), members.second.end());
    }
    for (const ObjectState* one : extra) {
      // It may have changed its owner.
      const auto same = std::ranges::find(missing, one->key(), &ObjectState::key);
      if (same == missing.end()) {
        differences_.push_back({one, nullptr, "", presence_of(*one)});
      } else {
        pairs_.emplace_back(one, *same);
        missing.erase(same);
      }
    }
    for (const ObjectState* one : missing)
      differences_.push_back({nullptr, one, "", presence_of(*one)});
  }

  void pair_likeliest(Objects& ours, Objects& theirs) {
    std::tuple<std::size_t, std::size_t, std::size_t> best{SIZE_MAX, 0, 0};
    const std::size_t tried =
        ours.size() * theirs.size() > most_candidates * most_candidates ? 1 : SIZE_MAX;
    for (std::size_t one = 0; one < std::min(ours.size(), tried); ++one) {
      for (std::size_t other = 0; other < theirs.size() && std::get<0>(best) > 0; ++other) {
        best = std::min(
            best, {differing_paths(ours[one]->fields, theirs[other]->fields).size(), one, other});
      }
    }
    const auto [distance, one, other] = best;
    pairs_.emplace_back(ours[one], theirs[other]);
    ours.erase(ours.begin() + static_cast<std::ptrdiff_t>(one));
    theirs.erase(theirs.begin() + static_cast<std::ptrdiff_t>(other));
  }

  void compare_fields(const ObjectState& actual, const ObjectState& expected) {
    if (!actual.program_wrote && !expected.program_wrote) return;
    std::vector<std::string> paths = differing_paths(actual.fields, expected.fields);
    if (actual.name != expected.name && !actual.has_generated_name)
      paths.emplace_back("metadata.name");
    const auto is_in_both = [&](std::string_view name) {
      return scheduled_in_both_.contains(name);
    };
    for (std::string& path : paths) {
      if (path.starts_with("status") && !actual.program_wrote_status &&
          !expected.program_wrote_status)
        continue;
      Signature signature = field_signature(actual.kind, path);
      if (periodic_.contains(signature) && std::ranges::none_of(item_names(path), is_in_both))
        continue;
      differences_.push_back({&actual, &expected, std::move(path), std::move(signature)});
    }
  }

  const Signatures& periodic_;
  std::vector<std::pair<const ObjectState*, const ObjectState*>> pairs_;
  /// The names of the periodic objects that both runs have.
  std::set<std::string, std::less<>> scheduled_in_both_;
  Differences differences_;
};

}  // namespace

Differences compare(const Snapshot& actual, const Snapshot& expected, const Signatures& periodic) {
  return Comparison(actual, expected, periodic).differences();
}

Signatures signatures_of(const Differences& differences) {
  Signatures signatures;
  for (const Difference& difference : differences) signatures.insert(difference.signature);
  return signatures;
}

void drop_differences(Differences& differences, const Signatures& normal) {
  std::erase_if(differences, [&](const Difference& one) { return normal.contains(one.signature); });
}

}  // namespace stalemate::program
