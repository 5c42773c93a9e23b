// The functions of Process that work on files.
#include <source_location>
#include <string>
#include <utility>

#include "stalemate/runtime/file_request.hpp"
#include "stalemate/runtime/process.hpp"

namespace stalemate {
namespace {

/// A call that goes to the disk, and has no timeout.
template <class Reply>
struct FileCall : detail::Call<Reply> {
  using detail::Call<Reply>::Call;
  void await_suspend(std::coroutine_handle<> coroutine) {
    this->executor().set_location(this->location);
    this->executor().ports().use_file(std::move(this->request), this->park(coroutine, forever));
  }
};

template <class Reply = Done>
Task<Result<Reply>> use_file(Process* process, FileRequest request, std::source_location location) {
  co_return co_await FileCall<Reply>(*process, Address::nobody, box(std::move(request)), forever,
                                     location);
}

}  // namespace

Task<Result<std::string>> Process::read_file(std::string file, std::source_location location) {
  return use_file<std::string>(this, {FileOp::read, std::move(file)}, location);
}

Task<Status> Process::append_file(std::string file, std::string bytes,
                                  std::source_location location) {
  return use_file(this, {FileOp::append, std::move(file), std::move(bytes)}, location);
}

Task<Status> Process::write_file(std::string file, std::uint64_t offset, std::string bytes,
                                 std::source_location location) {
  return use_file(this, {FileOp::write, std::move(file), std::move(bytes), offset}, location);
}

Task<Status> Process::truncate_file(std::string file, std::uint64_t size,
                                    std::source_location location) {
  return use_file(this, {FileOp::truncate, std::move(file), {}, size}, location);
}

Task<Status> Process::sync_file(std::string file, std::source_location location) {
  return use_file(this, {FileOp::sync, std::move(file)}, location);
}

Task<Status> Process::rename_file(std::string file, std::string new_name,
                                  std::source_location location) {
  return use_file(this, {FileOp::rename, std::move(file), std::move(new_name)}, location);
}

Task<Status> Process::remove_file(std::string file, std::source_location location) {
  return use_file(this, {FileOp::remove, std::move(file)}, location);
}

}  // namespace stalemate
