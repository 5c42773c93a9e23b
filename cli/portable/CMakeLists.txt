# The command for the release archive. It has the objects of `stalemate`, and links every library
# but the C library statically. It is made for Debian 12, whose -dev packages hold those.
if(NOT fmt_VERSION MATCHES "^9[.]")
  return()
endif()

get_property(parts GLOBAL PROPERTY STALEMATE_LIBRARIES)
list(APPEND parts stalemate-world stalemate_main)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_executable(stalemate-portable EXCLUDE_FROM_ALL arc4random.cpp static_fmt.cpp ${objects})
add_dependencies(stalemate-portable ${parts})
stalemate_compile_options(stalemate-portable)

# A library that is added here needs its licence in the archive: see scripts/package.
target_link_libraries(stalemate-portable PRIVATE
  -Wl,-Bstatic archive z boost_context crypto jemalloc_pic protobuf-lite re2 seccomp sqlite3 yaml
  -Wl,-Bdynamic Threads::Threads)
if(STALEMATE_LIBFUZZER)
  target_link_libraries(stalemate-portable PRIVATE "${STALEMATE_LIBFUZZER}")
endif()
target_link_options(stalemate-portable PRIVATE -static-libstdc++ -static-libgcc -Wl,--gc-sections)
