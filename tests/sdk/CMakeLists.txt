# A licensee's project. With -DSINEW_FOLDER it adds that folder, and otherwise it finds the package.
cmake_minimum_required(VERSION 3.16)
project(licensee LANGUAGES C)

if(SINEW_FOLDER)
    add_subdirectory("${SINEW_FOLDER}" sinew)
else()
    find_package(Sinew 0.1 REQUIRED)
endif()

foreach(linkage static shared)
    add_executable(${linkage} main.c)
    target_link_libraries(${linkage} PRIVATE Sinew::${linkage})
endforeach()

if(OTHER_RUST_LIBRARY)
    enable_language(CXX)
    add_executable(beside_rust beside_rust.cpp)
    target_compile_features(beside_rust PRIVATE cxx_std_17)
    target_link_libraries(beside_rust PRIVATE Sinew::static "${OTHER_RUST_LIBRARY}")
endif()

if(SINEW_FEATURES STREQUAL "none")
    add_executable(smallest smallest.c)
    target_link_libraries(smallest PRIVATE Sinew::shared)
endif()
