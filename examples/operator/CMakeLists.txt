cmake_minimum_required(VERSION 3.25)
project(Gateways CXX)
if(STALEMATE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(Stalemate GIT_REPOSITORY "${STALEMATE_GIT_URL}" GIT_TAG origin/HEAD)
  FetchContent_MakeAvailable(Stalemate)
else()
  find_package(Stalemate 0.1 REQUIRED)
endif()

enable_testing()
stalemate_add_world(gateways SOURCES gateway_controller.cpp world.cpp LIBRARIES stalemate::world
  SCENARIOS scenarios CAMPAIGN_RUNS 2000 CAMPAIGN_FLAGS --twin)
