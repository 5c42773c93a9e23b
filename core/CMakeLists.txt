stalemate_library(core USES stalemate::runtime stalemate::records
                  HIDES ${RE2_LIBRARY} ${PROTOBUF_LITE_LIBRARY}
                  HEADERS Boost::headers nlohmann_json::nlohmann_json)
target_include_directories(stalemate_core SYSTEM PRIVATE ${RE2_INCLUDE_DIR} ${PROTOBUF_INCLUDE_DIR})

# The built-in kinds' data becomes a string literal.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS data/kubernetes.tsv)
file(READ data/kubernetes.tsv upstream_data)
file(CONFIGURE OUTPUT embedded/kubernetes.tsv.inc CONTENT "R\"tsv(@upstream_data@)tsv\"\n" @ONLY)
target_include_directories(stalemate_core PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/embedded")

stalemate_split_into_units(stalemate_core catalog log membership peering src workloads)
stalemate_measure_coverage(stalemate_core)
target_compile_options(stalemate_core PRIVATE
  "$<$<CXX_COMPILER_ID:Clang>:-fsanitize-coverage-ignorelist=${PROJECT_SOURCE_DIR}/cmake/uncounted-functions.txt>")
if(STALEMATE_LINE_COVERAGE)
  target_compile_options(stalemate_core PRIVATE -fprofile-instr-generate -fcoverage-mapping)
  target_link_options(stalemate_core INTERFACE -fprofile-instr-generate)
endif()
