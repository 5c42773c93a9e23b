#include "pods/pods.hpp"
#include "stalemate/core/pods/templates.hpp"
#include "stalemate/core/statefulsets/kinds.hpp"
#include "statefulsets/statefulsets.hpp"

namespace stalemate::world {
namespace {

using core::StatefulSetSpec;

core::PodTemplate template_of(const std::string& set, const std::string& image) {
  return plain_template("app", set, image);
}

void edit_spec(const Value& args, core::Object& set) {
  StatefulSetSpec spec = set.spec.as<StatefulSetSpec>();
  take_count(args, "replicas", spec.replicas);
  take_count(args, "history-limit", spec.history_limit);
  take_image(args, spec.pod_template);
  if (args["update-strategy"].given()) {
    spec.strategy = from_text<core::UpdateStrategy>(args["update-strategy"].text());
    if (spec.strategy == core::UpdateStrategy::on_delete) spec.partition = 0;
  }
  take_count(args, "partition", spec.partition);
  if (args["parallel"].given()) spec.parallel = args["parallel"].flag();
  set.spec = core::Payload(std::move(spec));
}

Task<Status> apply_statefulset(Stage& stage, Value args) {
  core::Object initial{.key = key_in(args, core::stateful_set_kind)};
  initial.spec = core::Payload(StatefulSetSpec{.selector = {{"app", initial.name()}},
                                               .pod_template = template_of(initial.name(), "v1"),
                                               .service_name = initial.name()});
  co_return co_await apply_object(stage, std::move(initial),
                                  std::bind_front(edit_spec, std::move(args)));
}

/// The template that the step's image would give its set, which is null if it does not exist.
core::PodTemplate template_in(const core::ObjectPtr& set, const Value& args) {
  const std::string& name = args["statefulset"].text();
  const std::string& image = args["template"].text();
  return set ? core::manifest::with_image(set->spec.as<StatefulSetSpec>().pod_template, image)
             : template_of(name, image);
}

Task<Status> collide_revision(Stage& stage, Value args) {
  const core::ObjectKey key = key_in(args, core::stateful_set_kind, "statefulset");
  const auto set = co_await call_api(stage, core::GetObject{key});
  if (!set && !set.failed_with(Code::not_found)) co_return set.error();
  const int collisions = set ? (*set)->status.as<core::StatefulSetStatus>().collision_count : 0;

  const std::string& name = key.name.name;
  const core::PodTemplate other = plain_template("collides-with", name, "unrelated");
  core::Object revision{
      .key = {core::revision_kind,
              {key.name.ns,
               core::revision_name(name, template_in(set ? *set : nullptr, args), collisions)}},
      .labels = *other.labels,
      .spec = core::Payload(core::RevisionSpec{other, 1})};
  co_return co_await create_object(stage, std::move(revision));
}

Task<Status> delete_revision(Stage& stage, Value args) {
  const auto list =
      co_await call_api(stage, core::ListObjects{core::revision_kind, args["namespace"].text()});
  if (!list) co_return list.error();
  const std::string& set = args["statefulset"].text();
  const core::PodTemplate data = template_in(
      stored_objects(stage).find(key_in(args, core::stateful_set_kind, "statefulset")), args);
  const std::string first_name = core::revision_name(set, data, 0);
  for (const core::ObjectPtr& revision : list->items) {
    if (revision->spec.as<core::RevisionSpec>().data == data || revision->name() == first_name) {
      co_return status_of(co_await call_api(stage, core::DeleteObject{revision->key}));
    }
  }
  co_return Error{Code::not_found, "there is no such revision"};
}

}  // namespace

void declare_statefulset_verbs(sim::WorldType& world) {
  constexpr std::int64_t most_pods = 100'000;
  world.add_request(
      {"apply-statefulset", "Create a StatefulSet, or change the fields given.",
       statefulsets_subsystem, kubernetes_feature, 10, true},
      {object_name_param("name", "Its name."), namespace_param(), replicas_param(),
       template_param(),
       param::integer("partition", "A rolling update leaves the pods below this ordinal alone.")
           .between(0, most_pods)
           .pool({0, 1, 2}),
       param::integer("history-limit", "How many unused revisions to keep; 10 at first.")
           .between(0, most_pods)
           .pool({0, 1}),
       param::choice<core::UpdateStrategy>(
           "update-strategy", "When pods take a new template. OnDelete has no partition.")
           .drawn(Drawn::rarely),
       param::flag("parallel", "Pods do not wait for each other. It cannot change.")
           .drawn(Drawn::rarely)},
      apply_statefulset);

  const std::vector<Param> revision{
      object_name_param("statefulset", "The set, which need not exist."), namespace_param(),
      template_param().required()};
  world.add_request(
      {"collide-revision", "Store an unrelated revision under the name that a template would take.",
       statefulsets_subsystem, kubernetes_feature, 1},
      revision, collide_revision);
  world
      .add_request({"delete-revision", "Delete the revision that holds a template, or its name.",
                    statefulsets_subsystem, kubernetes_feature, 1},
                   revision, delete_revision)
      .targets = {"revisions", {{"statefulset", "owner"}}};
}

}  // namespace stalemate::world
