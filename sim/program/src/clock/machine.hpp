#pragma once

#include <vector>

#include "clock/scheduler.hpp"

namespace stalemate::program {

/// All that a program can learn about its machine and that would differ from run to run: random
/// bytes, process IDs, the host's name and the number of processors. The seed decides them.
class Machine {
 public:
  Machine(Tracer& tracer, Scheduler& scheduler, std::uint64_t seed);

  void on_exec(const Thread& thread);
  void on_birth(const Thread& thread);

 private:
  std::string random_bytes(std::size_t size);
  void take_randomness(Tracer& tracer);
  void take_hardware(Tracer& tracer);
  void take_process_ids(Tracer& tracer, Scheduler& scheduler);
  void redirect_path(Thread& thread, int argument);
  pid_t alias_of(pid_t id) const;
  pid_t real_id_of(pid_t alias) const;

  sim::Random random_;
  std::size_t processors_;
  /// The real ID of each process, in the order of their births.
  std::vector<pid_t> processes_;
};

}  // namespace stalemate::program
