#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "general_checks/snapshot.hpp"
#include "stalemate/sim/runner/wire.hpp"

namespace stalemate::program {

/// What a user's request did to one object.
struct Effect {
  enum class Sort : std::uint8_t { creates, changes, deletes, orphans };

  Sort sort = Sort::changes;
  std::string kind;
  std::string ns;
  std::string name;
  std::uint64_t uid = 0;
  bool is_users_object = false;
  /// The object was still there at rest.
  bool survives = false;
};

struct SeenRequest {
  /// An index into the plan's steps.
  std::size_t step = 0;
  bool succeeded = false;
  Instant began;
  Instant ended;
  /// Those of requests that overlap are listed under each.
  std::vector<Effect> effects;
  /// It changed something that is no object, such as a catalog.
  bool changes_other_records = false;
  /// How long after its end the program made each change, until the next request ended.
  std::vector<Duration> reactions;
};

/// The program deleted an object whose name was not generated.
struct Deletion {
  std::string kind;
  std::string key;
  std::string owner;
  /// It had no owner, or one that was staying.
  bool was_wanted = false;
  Instant at;
  EventNumber event = 0;
};

/// Something that the program did long after it had last been given a reason.
struct LateWork {
  std::size_t times = 0;
  /// The key of an object that it was about, and what a server answered if it was refused.
  std::string key;
  std::string refusal;
  /// The refusal said only that the work was done already.
  bool is_harmless = false;
};

/// What the general checks need to know of one run.
struct Observation {
  /// Empty if the run reached its end. Otherwise the rest may be incomplete.
  std::string inconclusive;
  /// It was still busy when a `settle` stopped waiting.
  bool was_busy = false;
  /// It was refused a request that is not modelled, or a connection.
  bool was_hindered = false;
  /// UnmodelledAnswers::questions, as they were at rest.
  std::set<std::string> refused_questions;
  /// Some fault took effect, and whether each such fault leaves the facts as they were.
  bool had_faults = false;
  bool faults_heal = true;

  /// In the order of their answers.
  std::vector<SeenRequest> requests;
  /// A hash of all that the user could tell from those answers.
  std::uint64_t dialogue = 0;
  /// The user cannot know whether some request took effect.
  bool is_in_doubt = false;

  Instant rest_time;
  EventNumber rest_event = 0;
  Snapshot at_rest;
  /// Only if the run was watched for longer: until when, the state then, and when each thing last
  /// changed.
  std::optional<Instant> watched_until;
  std::optional<Snapshot> later;
  std::map<Signature, Instant> changed_after_rest;
  bool was_restarted = false;
  /// If not empty: why it did not then run on.
  std::string restart_failure;
  /// Only if the program then changed anything.
  std::optional<Snapshot> after_restart;

  /// What changed again and again at rest.
  Signatures periodic;
  /// By a description such as "changes a Deployment".
  std::map<std::string, LateWork> late_work;
  /// It tried to create something that the server refused as invalid.
  bool makes_invalid_object = false;
  /// It logged an error as late as that.
  bool logs_errors = false;
  std::vector<Deletion> deletions;
  /// The keys of all objects that were ever there.
  std::set<std::string> keys;
  /// The finalizers that are taken to be the program's own.
  std::set<std::string> finalizers;

  const Snapshot& state() const { return later ? *later : at_rest; }
};

STALEMATE_WIRE(ObjectState, kind, name, has_generated_name, is_deleted, owner_kind, ancestors,
               maker, belongs_to_user, program_wrote, program_wrote_status, fields)
STALEMATE_WIRE(Effect, sort, kind, ns, name, uid, is_users_object, survives)
STALEMATE_WIRE(SeenRequest, step, succeeded, began, ended, effects, changes_other_records,
               reactions)
STALEMATE_WIRE(Deletion, kind, key, owner, was_wanted, at, event)
STALEMATE_WIRE(LateWork, times, key, refusal, is_harmless)
STALEMATE_WIRE(Observation, inconclusive, was_busy, was_hindered, refused_questions, had_faults,
               faults_heal, requests, dialogue, is_in_doubt, rest_time, rest_event, at_rest,
               watched_until, later, changed_after_rest, was_restarted, restart_failure,
               after_restart, periodic, late_work, makes_invalid_object, logs_errors, deletions,
               keys, finalizers)

}  // namespace stalemate::program
