cmake_minimum_required(VERSION 3.25)
project(Election CXX)
if(STALEMATE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Stalemate GIT_REPOSITORY "${STALEMATE_GIT_URL}" GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(Stalemate)
else()
  find_package(Stalemate 0.1 REQUIRED)
endif()

# The election itself sees only the ports. Its edges guide the search.
add_library(leases STATIC election.cpp)
target_link_libraries(leases PUBLIC stalemate::runtime)
stalemate_measure_coverage(leases)

stalemate_add_world(election SOURCES world.cpp LIBRARIES leases)

enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(election_test election_test.cpp)
target_link_libraries(election_test PRIVATE election-world GTest::gtest_main)
target_compile_definitions(election_test PRIVATE SCENARIO_FOLDER="${PROJECT_SOURCE_DIR}/scenarios")
gtest_discover_tests(election_test)
