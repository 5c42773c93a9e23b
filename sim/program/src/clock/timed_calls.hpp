#pragma once

#include "clock/scheduler.hpp"

namespace stalemate::program {

/// Puts on the simulated clock the calls that read the time, sleep or set an alarm.
void take_clock_calls(Tracer& tracer, Scheduler& scheduler, SharedClock& clock);

/// The same for the calls that wait for descriptors or signals, with a timeout.
void take_polling_calls(Tracer& tracer, Scheduler& scheduler, SharedClock& clock);

}  // namespace stalemate::program
