option(STALEMATE_LINE_COVERAGE "Count the lines of the core that run, for llvm-cov" OFF)

if(CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  # The library's folder and name depend on how Clang was packaged.
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" --print-resource-dir
    OUTPUT_VARIABLE resource_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
  execute_process(COMMAND "${CMAKE_CXX_COMPILER}" --print-runtime-dir
    OUTPUT_VARIABLE runtime_folder OUTPUT_STRIP_TRAILING_WHITESPACE)
  find_library(STALEMATE_LIBFUZZER
    NAMES clang_rt.fuzzer_no_main clang_rt.fuzzer_no_main-${CMAKE_SYSTEM_PROCESSOR}
    PATHS "${runtime_folder}" "${resource_folder}/lib/linux" NO_DEFAULT_PATH)
endif()
if(NOT STALEMATE_LIBFUZZER)
  message(STATUS "No libFuzzer engine: it needs Clang and its runtime (libclang-rt-19-dev)")
endif()
