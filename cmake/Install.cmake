# `cmake --install` and CPack. Each library has installed itself, in stalemate_publish().
include(CMakePackageConfigHelpers)

set(package_folder "${CMAKE_INSTALL_LIBDIR}/cmake/Stalemate")
set(data_folder "${CMAKE_INSTALL_DATADIR}/stalemate")
set(doc_folder "${CMAKE_INSTALL_DATADIR}/doc/stalemate")

# Builds all that `cmake --install` needs, and no test.
add_custom_target(stalemate_installable)

install(TARGETS stalemate)
add_dependencies(stalemate_installable stalemate)
if(TARGET stalemate-libfuzzer)
  install(TARGETS stalemate-libfuzzer)
  add_dependencies(stalemate_installable stalemate-libfuzzer)
endif()

write_basic_package_version_file(StalemateConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT StalemateTargets NAMESPACE stalemate:: DESTINATION "${package_folder}")
install(FILES cmake/StalemateConfig.cmake cmake/StalemateWorld.cmake cmake/CheckCompiler.cmake
  "${PROJECT_BINARY_DIR}/StalemateConfigVersion.cmake" DESTINATION "${package_folder}")

if(NOT CMAKE_CROSSCOMPILING)
  set(schema "${PROJECT_BINARY_DIR}/scenario.schema.json")
  add_custom_command(OUTPUT "${schema}" COMMAND stalemate schema --out "${schema}"
    DEPENDS stalemate VERBATIM)
  add_custom_target(stalemate_schema ALL DEPENDS "${schema}")
  add_dependencies(stalemate_installable stalemate_schema)
  install(FILES "${schema}" DESTINATION "${data_folder}" COMPONENT data)
endif()

# The release archive takes this component too.
install(DIRECTORY scenarios DESTINATION "${data_folder}" COMPONENT data)
install(DIRECTORY docs examples DESTINATION "${doc_folder}" COMPONENT data
  PATTERN build EXCLUDE PATTERN bin EXCLUDE PATTERN stalemate-out EXCLUDE)
install(FILES LICENSE DESTINATION "${doc_folder}" RENAME copyright COMPONENT data)
# The pages link to scenarios/, as they do in the repository.
set(scenarios_link "${PROJECT_BINARY_DIR}/doc-links/scenarios")
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/doc-links")
file(CREATE_LINK ../../stalemate/scenarios "${scenarios_link}" SYMBOLIC)
install(FILES README.md CHANGELOG.md NOTICE "${scenarios_link}" DESTINATION "${doc_folder}"
  COMPONENT data)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME stalemate)
set(CPACK_PACKAGE_CONTACT "The Stalemate project" CACHE STRING "The package's maintainer")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "simulation and fuzzing harness for control planes")
set(CPACK_PACKAGE_DESCRIPTION
  "Finds the bugs that need bad timing, and shrinks each to a short scenario.\nHolds the command, and the C++20 libraries for testing your own controllers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# dpkg-shlibdeps adds what the commands load. These are what the static libraries link with.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(needed libarchive-dev libboost-context-dev libfmt-dev libprotobuf-dev libre2-dev
  libseccomp-dev libsqlite3-dev libssl-dev libyaml-dev)
if(STALEMATE_LIBFUZZER)
  string(REGEX MATCH "^[0-9]+" clang_major "${CMAKE_CXX_COMPILER_VERSION}")
  list(APPEND needed libclang-rt-${clang_major}-dev)
endif()
list(JOIN needed ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-19 | g++-13 | g++-14, cmake (>= 3.25)")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS libgtest-dev)
include(CPack)
