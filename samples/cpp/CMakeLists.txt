cmake_minimum_required(VERSION 3.16)
project(sinew_samples LANGUAGES CXX)

get_filename_component(SINEW_ROOT "${CMAKE_CURRENT_SOURCE_DIR}/../.." ABSOLUTE)
set(SINEW_LIBRARY
    "${SINEW_ROOT}/target/release/${CMAKE_STATIC_LIBRARY_PREFIX}sinew${CMAKE_STATIC_LIBRARY_SUFFIX}"
    CACHE FILEPATH "Sinew's static library")
if(NOT EXISTS "${SINEW_LIBRARY}")
    message(FATAL_ERROR "${SINEW_LIBRARY} is missing: run `cargo build --release` in ${SINEW_ROOT}")
endif()
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

find_package(Threads REQUIRED)

function(add_sample name)
    add_executable(${name} ${ARGN} rig.cpp)
    target_compile_features(${name} PRIVATE cxx_std_17)
    target_include_directories(${name} PRIVATE "${SINEW_ROOT}/include")
    target_link_libraries(${name} PRIVATE "${SINEW_LIBRARY}" Threads::Threads ${CMAKE_DL_LIBS})
    if(WIN32)
        target_link_libraries(${name} PRIVATE ntdll userenv ws2_32)
    endif()
    if(NOT MSVC)
        target_compile_options(${name} PRIVATE -Wall -Wextra -pedantic -fno-exceptions -fno-rtti)
    endif()
endfunction()

add_sample(crowd crowd.cpp)

find_package(Bullet)
if(BULLET_FOUND)
    add_sample(ragdoll ragdoll.cpp bullet_ragdoll.cpp)
    target_include_directories(ragdoll SYSTEM PRIVATE ${BULLET_INCLUDE_DIRS})
    target_link_libraries(ragdoll PRIVATE ${BULLET_LIBRARIES})
else()
    message(WARNING "Bullet is not installed, so the ragdoll sample is left out")
endif()
