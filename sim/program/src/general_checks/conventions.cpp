#include "general_checks/conventions.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include <re2/re2.h>

#include "general_checks/field_reader.hpp"
#include "stalemate/core/objects/built_in_kinds.hpp"

namespace stalemate::program {
namespace {

/// `pattern` is matched against "PATH=VALUE".
bool has_field_like(const ObjectState& object, const RE2& pattern) {
  return std::ranges::any_of(object.fields, [&](const auto& field) {
    return RE2::FullMatch(field.first + "=" + field.second, pattern);
  });
}

std::optional<std::int64_t> number_in(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

/// It is made once, and does not follow later edits of its owner.
bool is_made_once(const ObjectState& object) {
  return object.kind == "Job" || object.kind == "PersistentVolumeClaim" ||
         object.kind == "ControllerRevision" ||
         (object.kind == "Pod" && core::find_built_in_kind(object.owner_kind) != nullptr);
}

/// The name without the hash at its end. Empty if it has none.
std::string stem_of_hashed_name(const ObjectState& object) {
  static const RE2 hashed(
      R"((.*[-.])(?:[0-9a-f]{6,}|[bcdfghjklmnpqrstvwxz2-9]{7,}|[a-z]*\d[a-z0-9]{6,}))");
  std::string stem;
  return !object.has_generated_name && RE2::FullMatch(object.name, hashed, &stem) ? stem : "";
}

bool is_kept_from_the_past(const ObjectState& object, const Snapshot& fresh) {
  static const RE2 has_ended(R"(status\.phase=(Succeeded|Failed))");
  if (object.kind == "Pod") return object.owner_kind == "Job" || has_field_like(object, has_ended);
  if (is_made_once(object) || object.kind == "PersistentVolume") return true;
  if (object.kind == "ReplicaSet") return object.field("spec.replicas") == "0";
  // Each version of a configuration may have an object of its own.
  const std::string stem = stem_of_hashed_name(object);
  return !stem.empty() && std::ranges::any_of(fresh, [&](const ObjectState& other) {
    return other.kind == object.kind && stem_of_hashed_name(other) == stem;
  });
}

/// A condition that tells of a failure, or one more name in a list of what there is now.
bool is_stale_claim(const Difference& difference) {
  static const RE2 failure(
      R"((?i)status\.conditions\[[^]]*(error|fail|invalid|degraded|stalled)[^]]*\]\.status)");
  static const RE2 listed_name(
      R"((status\.\w*(?i:nodes|members|pods|instances|replicas)\[)[^]]*\])");
  return RE2::FullMatch(difference.path, failure) || RE2::FullMatch(difference.path, listed_name);
}

bool is_record_of_the_past(const Difference& difference) {
  static const RE2 counter(R"((?i).*(revision|generation|epoch|serial|version)[^.]*)");
  static const RE2 size(R"((?i).*(replicas|size|members|instances|nodes|ready|available))");
  static const RE2 beginning(R"((?i).*(creat|initial|original|first).*)");
  static const RE2 last_act(
      R"((?i).*(created|updated|upgraded|scaled|modified|changed|configured).*)");
  const std::string& path = difference.path;
  const std::string actual(difference.actual->field(path));
  const bool is_status = path.starts_with("status");
  const bool is_note = is_status || path.find("metadata.annotations.") != std::string::npos;
  if (is_status && (RE2::FullMatch(path, beginning) || RE2::FullMatch(actual, last_act)))
    return true;
  if (!difference.expected->fields.contains(path))
    return is_status ? !is_stale_claim(difference)
                     : is_note && (actual == masked_time || number_in(actual));
  const auto count = number_in(actual);
  const auto fresh_count = number_in(difference.expected->field(path));
  return count && fresh_count &&
         ((is_note && count > fresh_count && !RE2::FullMatch(path, size)) ||
          RE2::FullMatch(path, counter));
}

}  // namespace

bool is_held_back(const Snapshot& state) {
  static const RE2 holds(
      R"((?i)(spec|metadata\.annotations)\.(.*(paus|suspend|unmanaged|hibernat|frozen|freeze)[^.=]*=true)"
      R"(|.*=(unmanaged|paused|suspended|OnDelete)|updateStrategy\.rollingUpdate\.partition=[1-9].*))");
  return std::ranges::any_of(state, [](const ObjectState& object) {
    return object.maker == Maker::user && has_field_like(object, holds);
  });
}

bool has_pod_that_cannot_start(const Snapshot& state) {
  return std::ranges::any_of(state, [](const ObjectState& object) {
    return object.kind == "Pod" && object.field("status.phase") == "Pending";
  });
}

bool stops_at_unready_pod(const Differences& differences, const Snapshot& state) {
  static const RE2 ready(R"((?i)status\.conditions\[Ready\]\.status=true)");
  std::set<std::string> held_up;
  for (const ObjectState& pod : state) {
    if (pod.kind == "Pod" && !pod.is_deleted && !pod.ancestors.empty() &&
        pod.field("status.phase") == "Running" && !has_field_like(pod, ready))
      held_up.insert(pod.ancestors.front());
  }
  return std::ranges::any_of(differences, [&](const Difference& one) {
    const ObjectState& pod = one.object();
    return pod.kind == "Pod" && !pod.ancestors.empty() && held_up.contains(pod.ancestors.front()) &&
           (one.path.empty() || one.path.starts_with("spec."));
  });
}

bool reports_failure(const Snapshot& state) {
  static const RE2 failure(
      R"((?i)status\.(conditions\[[^]]*(error|fail|invalid|degraded|stalled)[^]]*\]\.status=true)"
      R"(|(phase|state|status)=.*(error|fail|invalid|degraded).*|errors?(\[.*)?=.+))");
  return std::ranges::any_of(state, [](const ObjectState& object) {
    return object.maker == Maker::user && has_field_like(object, failure);
  });
}

bool is_history(const Difference& difference, const Snapshot& fresh) {
  const ObjectState& object = difference.object();
  if (difference.is_extra())
    return object.maker == Maker::user || is_kept_from_the_past(object, fresh);
  if (difference.is_missing()) return object.maker == Maker::user;
  return is_made_once(object) || is_record_of_the_past(difference);
}

std::vector<std::string> finalizers_of(const ObjectState& object) {
  std::vector<std::string> names;
  for (const auto& [path, value] : object.fields) {
    if (path.starts_with("metadata.finalizers[")) names.emplace_back(item_names(path).front());
  }
  return names;
}

bool may_stay_deleted(const ObjectState& object, const Snapshot& state,
                      const std::set<std::string>& programs_finalizers) {
  static const RE2 protects(R"((?i)(spec|metadata\.annotations)\..*(protect|prevent)[^.=]*=true)");
  static const RE2 reference(R"(spec\.(.*\.)?\w+(Ref|Ref\.name|Name))");
  const std::string name = object.name.substr(object.name.find('/') + 1);
  const auto is_held_by_another = [&](const ObjectState& other) {
    return other.is_deleted &&
           std::ranges::any_of(finalizers_of(other), [&](const std::string& finalizer) {
             return !programs_finalizers.contains(finalizer) &&
                    finalizer != core::foreground_finalizer &&
                    finalizer != core::namespace_finalizer;
           });
  };
  const auto uses_it = [&](const ObjectState& other) {
    return other.maker == Maker::user && !other.is_deleted && other.kind != object.kind &&
           std::ranges::any_of(other.fields, [&](const auto& field) {
             return field.second == name && RE2::FullMatch(field.first, reference);
           });
  };
  return is_held_back({object}) || has_field_like(object, protects) ||
         std::ranges::any_of(state, [&](const ObjectState& other) {
           return &other != &object && (is_held_by_another(other) || uses_it(other));
         });
}

}  // namespace stalemate::program
