// libstdc++'s random_device refers to this function, which only glibc 2.36 and newer have. With a
// definition of our own, the command also starts on 2.35.
#include <cstdint>
#include <cstdlib>

#include <unistd.h>

extern "C" std::uint32_t arc4random() noexcept {
  std::uint32_t number = 0;
  if (::getentropy(&number, sizeof number) != 0) std::abort();
  return number;
}
