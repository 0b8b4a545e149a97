cmake_minimum_required(VERSION 3.16)
project(sinew_samples LANGUAGES CXX)

# Inside an SDK this finds that SDK. Elsewhere, pass -DCMAKE_PREFIX_PATH=<the SDK>.
if(NOT TARGET Sinew::static)
    find_package(Sinew REQUIRED HINTS "${CMAKE_CURRENT_SOURCE_DIR}/../..")
endif()
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

find_package(Threads REQUIRED)

function(add_sample name)
    add_executable(${name} ${ARGN} rig.cpp)
    target_compile_features(${name} PRIVATE cxx_std_17)
    target_link_libraries(${name} PRIVATE Sinew::static Threads::Threads)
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
