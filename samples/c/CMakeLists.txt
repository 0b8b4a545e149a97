cmake_minimum_required(VERSION 3.16)
project(sinew_c_sample LANGUAGES C)

# Inside an SDK this finds that SDK. Elsewhere, pass -DCMAKE_PREFIX_PATH=<the SDK>.
find_package(Sinew REQUIRED HINTS "${CMAKE_CURRENT_SOURCE_DIR}/../..")

add_executable(walk walk.c walker.sinew)
set_target_properties(walk PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF)
target_link_libraries(walk PRIVATE Sinew::static)
if(NOT MSVC)
    target_compile_options(walk PRIVATE -Wall -Wextra -pedantic)
endif()

add_custom_command(OUTPUT walker.sinew DEPENDS walker.json Sinew::command VERBATIM
    COMMAND Sinew::command run "${CMAKE_CURRENT_SOURCE_DIR}/walker.json"
        --package --out "${CMAKE_CURRENT_BINARY_DIR}")
