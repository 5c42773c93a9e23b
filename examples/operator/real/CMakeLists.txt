# A project of its own: the controller of the folder above, on the real clock.
cmake_minimum_required(VERSION 3.25)
project(RealGateways CXX)

find_package(Stalemate 0.1 REQUIRED)

add_executable(real-gateways main.cpp ../gateway_controller.cpp)
target_link_libraries(real-gateways PRIVATE stalemate::live)

enable_testing()
add_test(NAME real-gateways COMMAND real-gateways)
set_tests_properties(real-gateways PROPERTIES TIMEOUT 60
  PASS_REGULAR_EXPRESSION "reserved east-.*released east-.*the Gateway is gone")
