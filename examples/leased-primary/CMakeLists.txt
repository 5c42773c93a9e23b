cmake_minimum_required(VERSION 3.25)
project(LeasedPrimary CXX)
if(STALEMATE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Stalemate GIT_REPOSITORY "${STALEMATE_GIT_URL}" GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(Stalemate)
else()
  find_package(Stalemate 0.1 REQUIRED)
endif()

# The system itself sees only the ports. Its edges guide the search.
add_library(store STATIC lease.cpp log_store.cpp node.cpp write_ahead_log.cpp)
target_link_libraries(store PUBLIC stalemate::runtime)
stalemate_measure_coverage(store)

enable_testing()
stalemate_add_world(leased-primary SOURCES world.cpp LIBRARIES store
  SCENARIOS scenarios CAMPAIGN_RUNS 5000)
