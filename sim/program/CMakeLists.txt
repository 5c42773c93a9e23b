find_library(SECCOMP_LIBRARY seccomp REQUIRED)

stalemate_library(program USES stalemate::sim HIDES stalemate::api ${SECCOMP_LIBRARY} ${RE2_LIBRARY}
  HEADERS nlohmann_json::nlohmann_json)

# The vDSO runs inside outside programs, so none of the build's flags may reach it.
set(vdso "${CMAKE_CURRENT_BINARY_DIR}/vdso.so")
add_custom_command(OUTPUT "${vdso}"
  COMMAND "${CMAKE_CXX_COMPILER}" -std=c++20 -O2 -fPIC -shared -nostdlib -s -fno-exceptions
          -fno-stack-protector -fno-asynchronous-unwind-tables -Wl,--hash-style=both
          -Wl,--build-id=none -Wl,-soname,linux-vdso.so.1 -T vdso.lds vdso.cpp -o "${vdso}"
  WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/vdso"
  DEPENDS vdso/vdso.cpp vdso/vdso.lds vdso/clock_page.hpp
  VERBATIM)
set(vdso_source "${CMAKE_CURRENT_BINARY_DIR}/vdso_image.cpp")
add_custom_command(OUTPUT "${vdso_source}"
  COMMAND "${CMAKE_COMMAND}" "-DFROM=${vdso}" "-DTO=${vdso_source}"
          -P "${CMAKE_CURRENT_SOURCE_DIR}/vdso/embed.cmake"
  DEPENDS "${vdso}" vdso/embed.cmake
  VERBATIM)
target_sources(stalemate_program PRIVATE "${vdso_source}")
set_source_files_properties("${vdso_source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(stalemate_program PRIVATE vdso)

# This only tells scripts/lint and editors how that file compiles.
add_library(stalemate_vdso OBJECT EXCLUDE_FROM_ALL vdso/vdso.cpp)
stalemate_compile_options(stalemate_vdso)
