include(CMakeFindDependencyMacro)
find_dependency(cryptominisat5 5.11)
find_dependency(fmt)
find_dependency(Threads)

# CaDiCaL has no CMake package of its own.
if(NOT TARGET cadical)
    find_library(CADICAL_LIBRARY cadical DOC "CaDiCaL's library")
    if(NOT CADICAL_LIBRARY)
        set(partialmodel_FOUND FALSE)
        set(partialmodel_NOT_FOUND_MESSAGE
            "CaDiCaL was not found. Install it (on Debian: apt install libcadical-dev), or set CADICAL_LIBRARY.")
        return()
    endif()
    add_library(cadical UNKNOWN IMPORTED)
    set_target_properties(cadical PROPERTIES IMPORTED_LOCATION ${CADICAL_LIBRARY})
endif()

include(${CMAKE_CURRENT_LIST_DIR}/partialmodelTargets.cmake)
