# For add_subdirectory(). It declares the same targets as find_package(Sinew).
cmake_minimum_required(VERSION 3.16)
set(SINEW_TARGET_SCOPE GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/lib/cmake/Sinew/SinewConfig.cmake")
