#include "clock/shared_clock.hpp"

#include <elf.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include "tracing/spawn.hpp"

namespace stalemate::program {

/// The build makes it from vdso/.
std::string_view vdso_image();

namespace {

/// The machine has been up this long when the script's time is zero.
constexpr std::chrono::nanoseconds uptime = 1h;
constexpr std::int64_t most_seconds = std::chrono::seconds(std::chrono::years(200)).count();
constexpr Word vdso_address = ClockPage::address + ClockPage::size;

ProgramTime sum(ProgramTime base, const timespec& more) {
  if (more.tv_sec > most_seconds) return never;
  return base + std::chrono::seconds(more.tv_sec) + ProgramTime(more.tv_nsec);
}

}  // namespace

SharedClock::SharedClock()
    : memory_(checked(::memfd_create("clock", MFD_CLOEXEC), "cannot make the program's clock")) {
  checked(::pwrite(*memory_, vdso_image().data(), vdso_image().size(), ClockPage::size),
          "cannot make the program's clock");
  void* const page =
      ::mmap(nullptr, ClockPage::size, PROT_READ | PROT_WRITE, MAP_SHARED, *memory_, 0);
  checked(page == MAP_FAILED ? -1 : 0, "cannot map the program's clock");
  page_ = static_cast<ClockPage*>(page);
}

SharedClock::~SharedClock() {
  ::munmap(page_, ClockPage::size);
}

void SharedClock::install(const Thread& thread) const {
  const auto call = [&](long number, std::initializer_list<Word> arguments) {
    const long result = call_inside(thread.id(), number, arguments).value_or(0);
    if (result >= 0) return static_cast<Word>(result);
    throw TracingRefused("to share a clock with the program", static_cast<int>(-result));
  };
  const std::string path = fmt::format("/proc/{}/fd/{}", ::getpid(), *memory_);
  const Word file =
      call(SYS_openat, {Word(AT_FDCWD), thread.lend({path.c_str(), path.size() + 1}), O_RDWR});
  call(SYS_mmap, {ClockPage::address, ClockPage::size, PROT_READ | PROT_WRITE,
                  MAP_SHARED | MAP_FIXED_NOREPLACE, file, 0});
  call(SYS_mmap, {vdso_address, vdso_image().size(), PROT_READ | PROT_EXEC,
                  MAP_PRIVATE | MAP_FIXED_NOREPLACE, file, ClockPage::size});
  call(SYS_close, {file});
  // Where there is no such entry, the program makes system calls for the time, and we answer those.
  thread.write(find_auxiliary_value(thread, AT_SYSINFO_EHDR), vdso_address);
}

void SharedClock::advance_to(ProgramTime time) {
  page_->monotonic_ns = std::max(time, now()).count();
}

void SharedClock::set(Instant now, WallTime wall) {
  advance_to(from_instant(now));
  page_->wall_offset_ns = (wall.time_since_epoch() - from_instant(now)).count();
}

ProgramTime SharedClock::after(const timespec& delay) const {
  return sum(now(), delay);
}

ProgramTime SharedClock::when(int clock, const timespec& reading) const {
  return sum(ProgramTime(ClockPage::is_wall_clock(clock) ? -page_->wall_offset_ns : 0), reading);
}

Instant SharedClock::to_instant(ProgramTime time) {
  return time == never ? Instant::max() : Instant(std::chrono::ceil<Duration>(time - uptime));
}

ProgramTime SharedClock::from_instant(Instant time) {
  return uptime + time.time_since_epoch();
}

timespec to_timespec(std::chrono::nanoseconds time) {
  return {time / 1s, (time % 1s).count()};
}

timeval to_timeval(std::chrono::nanoseconds time) {
  return {time / 1s, time % 1s / 1us};
}

timespec to_timespec(const timeval& time) {
  return {time.tv_sec, time.tv_usec * 1000};
}

bool is_valid(const timespec& time) {
  return time.tv_sec >= 0 && time.tv_nsec >= 0 && ProgramTime(time.tv_nsec) < 1s;
}

// The stack holds the number of arguments, the arguments and the environment, each ended by null,
// and then pairs of a type and a value.
Word find_auxiliary_value(const Thread& thread, Word type) {
  const auto word_at = [&](Word address) { return thread.read<Word>(address).value_or(0); };
  Word at = thread.registers().stack_pointer();
  at += (word_at(at) + 2) * sizeof(Word);
  while (word_at(at) != 0) at += sizeof(Word);
  for (at += sizeof(Word); word_at(at) != AT_NULL; at += 2 * sizeof(Word)) {
    if (word_at(at) == type) return at + sizeof(Word);
  }
  return 0;
}

}  // namespace stalemate::program
