#pragma once

#include <cstdint>

/// The subreaper is a process that stands between us and a program. It adopts all that the program
/// leaves behind, and kills the lot when our end of its socket closes, even by our own death.
namespace stalemate::program::subreaper {

/// Each is one message to it.
enum class Command : std::uint8_t { pause, resume };

/// Its one message: the program failed, or it and all that it started have ended.
struct Report {
  /// The errno, if the program could not be started.
  int start_error = 0;
  /// As from waitpid.
  int status = 0;
};

/// Call it just after fork(). The program writes to `output`. Both lists end with null. With
/// `awaits_daemons`, a program that succeeds lasts as long as anything that it has started.
[[noreturn]] void run(int socket, int output, char* const* words, char* const* environment,
                      bool awaits_daemons);

}  // namespace stalemate::program::subreaper
