# A game outside Baolero's tree. docs/guide/game.md says how to build it.
cmake_minimum_required(VERSION 3.29)
project(Bumps LANGUAGES C CXX)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)

find_package(Baolero REQUIRED)
add_executable(bumps bumps.cpp)
target_link_libraries(bumps PRIVATE Baolero::runtime)
