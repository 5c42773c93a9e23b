#pragma once

#include "samples/sample.hpp"

namespace stalemate::aimed {

/// Writes down what a user does with one sample, with a wait between each two requests.
class Script {
 public:
  /// It is cheap to copy, and the copy goes on by itself.
  Script(const sim::WorldType& world, const Sample& sample)
      : world_(&world), sample_(&sample), manifest_(sample.manifest) {}

  /// The companions, if there are any.
  Script& prepare();
  /// The sample, with this edit if one is given.
  Script& create(const Edit* edit = nullptr);
  Script& patch(const Json& merge);
  /// With no policy, it is the kind's usual one.
  Script& remove(const char* propagation = nullptr);
  /// A finalizer of the user's own keeps it in the store until it is released.
  Script& hold();
  Script& release();
  /// Later requests are about its namesake in another namespace.
  Script& move_to(const std::string& ns);
  /// It is given to a ConfigMap, which is then deleted.
  Script& delete_through_an_owner();

  Script& delete_child(const Child& child);
  Script& edit_child(const Child& child);
  Script& disown_child(const Child& child);
  Script& set_pod(const Child& pod, const char* state);
  Script& delete_pod(const Child& pod);

  const std::vector<Step>& steps() const { return steps_; }

 private:
  Script& add(const char* verb, Value keys, std::vector<sim::Field> more = {});
  Value keys_of_sample() const;
  Value keys_of_child(const Child& child) const;

  const sim::WorldType* world_;
  const Sample* sample_;
  Json manifest_;
  std::vector<Step> steps_;
  /// Before the next request.
  Duration wait_{};
};

}  // namespace stalemate::aimed
