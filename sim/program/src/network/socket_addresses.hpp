#pragma once

#include <string>
#include <string_view>

#include "tracing/thread.hpp"

// An `address` is the bytes of a sockaddr.
namespace stalemate::program {

int family_of(std::string_view address);
/// One that has no file.
std::string abstract_unix_address(std::string_view name);
/// The path that a Unix address means to that thread, or "@" and its abstract name.
std::string unix_name_in(const Thread& thread, std::string_view address);

}  // namespace stalemate::program
