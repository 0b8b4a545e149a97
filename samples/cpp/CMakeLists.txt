cmake_minimum_required(VERSION 3.16)
project(sinew_samples LANGUAGES CXX)

# Inside an SDK this finds that SDK. Elsewhere, pass -DCMAKE_PREFIX_PATH=<the SDK>.
if(NOT TARGET Sinew::static)
    find_package(Sinew REQUIRED HINTS "${CMAKE_CURRENT_SOURCE_DIR}/../..")
endif()
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()
set(SINEW_LINKAGE static CACHE STRING "The library to link: static or shared")

find_package(Threads REQUIRED)

add_library(common STATIC rig.cpp)
target_compile_features(common PUBLIC cxx_std_17)
target_compile_definitions(common PUBLIC CONTENT_DIR="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(common PUBLIC Sinew::${SINEW_LINKAGE} Threads::Threads)
target_precompile_headers(common PRIVATE <algorithm> <array> <chrono> <cmath> <string> <thread> <vector> <sinew.hpp>)
if(NOT MSVC)
    target_compile_options(common PUBLIC -Wall -Wextra -pedantic -fno-exceptions -fno-rtti)
endif()

function(add_sample name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE common)
    target_precompile_headers(${name} REUSE_FROM common)
endfunction()

# Has the command cook the assets of the scene content/NAME.json into NAME.sinew, as part of the build.
function(add_content name)
    file(GLOB sources "${CMAKE_CURRENT_SOURCE_DIR}/content/*.json")
    add_custom_command(OUTPUT ${name}.sinew DEPENDS ${sources} Sinew::command VERBATIM
        COMMAND Sinew::command run "${CMAKE_CURRENT_SOURCE_DIR}/content/${name}.json"
            --package --out "${CMAKE_CURRENT_BINARY_DIR}")
    add_custom_target(${name} ALL DEPENDS ${name}.sinew)
endfunction()

foreach(name assets crowd hair jobs)
    add_sample(${name} ${name}.cpp)
endforeach()

find_package(Bullet)
if(BULLET_FOUND)
    add_sample(ragdoll ragdoll.cpp bullet_ragdoll.cpp)
    target_include_directories(ragdoll SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
    target_link_libraries(ragdoll PRIVATE ${BULLET_LIBRARIES})
else()
    message(WARNING "Bullet is not installed, so the ragdoll sample is left out")
endif()

if(NOT TARGET Sinew::command)
    message(WARNING "There is no sinew command to cook content with, so the samples that need it are left out")
    return()
endif()

add_content(people)
foreach(name equipment interactions raycasts rollback)
    add_sample(${name} ${name}.cpp)
    add_dependencies(${name} people)
endforeach()

find_package(glfw3 3.3 QUIET)
find_package(OpenGL QUIET)
if(glfw3_FOUND AND OPENGL_FOUND)
    add_content(yard)
    add_sample(playable playable/barrel.cpp playable/game.cpp playable/main.cpp playable/renderer.cpp playable/script.cpp)
    target_link_libraries(playable PRIVATE glfw OpenGL::GL)
    add_dependencies(playable people yard)
else()
    message(WARNING "GLFW or OpenGL is not installed, so the playable sample is left out")
endif()
