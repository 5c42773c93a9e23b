#include "tracing/seccomp_filter.hpp"

#include <map>
#include <memory>

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <seccomp.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "system/descriptor.hpp"

namespace stalemate::program {

const SeccompFilter& SeccompFilter::for_traps(const std::vector<Trap>& traps) {
  static std::map<std::vector<Trap>, SeccompFilter> compiled;
  return compiled.try_emplace(traps, traps).first->second;
}

SeccompFilter::SeccompFilter(const std::vector<Trap>& traps) {
  const auto require = [](int result) {
    if (result < 0) throw TracingRefused("a seccomp filter", -result);
  };
  const std::unique_ptr<void, decltype(&::seccomp_release)> filter(::seccomp_init(SCMP_ACT_ALLOW),
                                                                   ::seccomp_release);
  require(filter ? 0 : -ENOSYS);
  constexpr std::uint32_t as_binary_tree = 2;
  ::seccomp_attr_set(filter.get(), SCMP_FLTATR_CTL_OPTIMIZE, as_binary_tree);
  ::seccomp_attr_set(filter.get(), SCMP_FLTATR_ACT_BADARCH, SCMP_ACT_KILL_PROCESS);
  for (const auto& [call, condition] : traps) {
    const auto [index, equals] = condition.value_or(IfArgument());
    const scmp_arg_cmp test{index, equals ? SCMP_CMP_EQ : SCMP_CMP_NE, equals.value_or(0), 0};
    require(
        ::seccomp_rule_add_array(filter.get(), SCMP_ACT_TRACE(0), call, condition ? 1 : 0, &test));
  }
  const Descriptor file(checked(::memfd_create("filter", MFD_CLOEXEC), "cannot start the program"));
  require(::seccomp_export_bpf(filter.get(), *file));
  instructions_.resize(::lseek(*file, 0, SEEK_END));
  checked(::pread(*file, instructions_.data(), instructions_.size(), 0),
          "cannot start the program");
}

int SeccompFilter::load() const {
  const sock_fprog program{static_cast<unsigned short>(instructions_.size() / sizeof(sock_filter)),
                           reinterpret_cast<sock_filter*>(const_cast<char*>(instructions_.data()))};
  // Without the flag, some kernels would slow the program down, to guard it against itself.
  const bool is_loaded = ::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
                         ::syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                   SECCOMP_FILTER_FLAG_SPEC_ALLOW, &program) == 0;
  return is_loaded ? 0 : errno;
}

}  // namespace stalemate::program
