#include "tracing/thread.hpp"

#include <algorithm>

#include <sys/uio.h>

#include "stalemate/runtime/assert.hpp"

namespace stalemate::program {
namespace {

iovec remote_range(Word address, std::size_t size) {
  return {reinterpret_cast<void*>(address), size};  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

void Thread::answer(long result) {
  edit_registers().skip_call();
  registers_.set_result(result);
  must_not_block = false;
}

void Thread::replace_argument(int index, Word value) {
  on_return([index, own = argument(index)](Thread& thread) {
    thread.edit_registers().set_argument(index, own);
  });
  edit_registers().set_argument(index, value);
}

void Thread::on_return(std::function<void(Thread&)> action) {
  if (!on_return_) {
    on_return_ = std::move(action);
    return;
  }
  on_return_ = [first = std::move(on_return_), second = std::move(action)](Thread& thread) {
    first(thread);
    second(thread);
  };
}

std::size_t Thread::copy_from(Word address, void* target, std::size_t size) const {
  const iovec local{target, size};
  const iovec remote = remote_range(address, size);
  return std::max<ssize_t>(::process_vm_readv(id_, &local, 1, &remote, 1, 0), 0);
}

std::string Thread::read_bytes(Word address, std::size_t size) const {
  std::string bytes(size, '\0');
  bytes.resize(copy_from(address, bytes.data(), size));
  return bytes;
}

bool Thread::write_bytes(Word address, std::string_view bytes) const {
  const iovec local{const_cast<char*>(bytes.data()), bytes.size()};
  const iovec remote = remote_range(address, bytes.size());
  return ::process_vm_writev(id_, &local, 1, &remote, 1, 0) == std::ssize(bytes);
}

// The kernel copies its arguments as a call begins, so a slot is long free when its turn comes
// again.
Word Thread::lend(std::string_view bytes) const {
  STALEMATE_ASSERT(bytes.size() <= scratch_slot_size);
  const Word slot = process_->scratch + process_->scratch_turn++ * scratch_slot_size % scratch_size;
  write_bytes(slot, bytes);
  return slot;
}

}  // namespace stalemate::program
