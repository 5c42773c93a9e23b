#pragma once

#include <initializer_list>

#include <sys/resource.h>

namespace stalemate::fuzz {

/// Of this process, and of the children that it has waited for.
inline double cpu_seconds_with_children() {
  double seconds = 0;
  for (const auto whose : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    ::getrusage(whose, &usage);
    for (const timeval& time : {usage.ru_utime, usage.ru_stime}) {
      seconds += static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
    }
  }
  return seconds;
}

}  // namespace stalemate::fuzz
