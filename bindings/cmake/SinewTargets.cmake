# Declares Sinew::static and Sinew::shared for libraries that are, or will be, in a folder.
#
#   sinew_declare_targets(INCLUDE <dir> LIBRARIES <dir> [GLOBAL] [CXX_RUNTIME] [STATIC_ONLY])
#
# CXX_RUNTIME says that the library holds C++ code, as it does with the `meshopt` feature.
function(sinew_declare_targets)
    cmake_parse_arguments(ARG "GLOBAL;CXX_RUNTIME;STATIC_ONLY" "INCLUDE;LIBRARIES" "" ${ARGN})
    set(scope "")
    if(ARG_GLOBAL)
        set(scope GLOBAL)
    endif()

    if(WIN32)
        set(system kernel32 ntdll userenv ws2_32 dbghelp)
    elseif(APPLE)
        set(system "")
    elseif(ANDROID)
        set(system dl log m)
    else()
        set(system pthread ${CMAKE_DL_LIBS} m)
    endif()
    # MSVC's objects name their own C++ run time.
    if(ARG_CXX_RUNTIME AND (APPLE OR ANDROID))
        list(APPEND system c++)
    elseif(ARG_CXX_RUNTIME AND NOT MSVC)
        list(APPEND system stdc++)
    endif()

    add_library(Sinew::static STATIC IMPORTED ${scope})
    set_target_properties(Sinew::static PROPERTIES
        IMPORTED_LOCATION "${ARG_LIBRARIES}/${CMAKE_STATIC_LIBRARY_PREFIX}sinew${CMAKE_STATIC_LIBRARY_SUFFIX}"
        INTERFACE_INCLUDE_DIRECTORIES "${ARG_INCLUDE}"
        INTERFACE_LINK_LIBRARIES "${system}")
    if(ARG_STATIC_ONLY)
        return()
    endif()

    add_library(Sinew::shared SHARED IMPORTED ${scope})
    set_target_properties(Sinew::shared PROPERTIES INTERFACE_INCLUDE_DIRECTORIES "${ARG_INCLUDE}")
    if(WIN32)
        set(import_library libsinew.dll.a)
        if(MSVC)
            set(import_library sinew.dll.lib)
        endif()
        set_target_properties(Sinew::shared PROPERTIES
            IMPORTED_LOCATION "${ARG_LIBRARIES}/sinew.dll"
            IMPORTED_IMPLIB "${ARG_LIBRARIES}/${import_library}")
    else()
        set(name "libsinew${CMAKE_SHARED_LIBRARY_SUFFIX}")
        set_target_properties(Sinew::shared PROPERTIES IMPORTED_LOCATION "${ARG_LIBRARIES}/${name}")
        if(APPLE)
            set(name "@rpath/${name}")
        endif()
        set_target_properties(Sinew::shared PROPERTIES IMPORTED_SONAME "${name}")
    endif()
endfunction()

# Says whether the project links MSVC's C run time statically (/MT).
function(sinew_wants_static_crt result)
    set(${result} FALSE PARENT_SCOPE)
    if(MSVC AND CMAKE_MSVC_RUNTIME_LIBRARY AND NOT CMAKE_MSVC_RUNTIME_LIBRARY MATCHES "DLL")
        set(${result} TRUE PARENT_SCOPE)
    endif()
endfunction()
