cmake_minimum_required(VERSION 3.25)
project(partialmodel VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "A model checker for designs that still have open decisions")

include(GNUInstallDirs)

option(PARTIALMODEL_INSTALL "Install the program, the libraries and their headers" ${PROJECT_IS_TOP_LEVEL})
if(PROJECT_IS_TOP_LEVEL)
    option(BUILD_TESTING "Build the tests" ON)
    option(PARTIALMODEL_BENCHMARKS "Build the benchmarks along with the tests" ON)
    set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
    if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
        set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
    endif()
    # Assertions guard verdicts and cost little, so a release keeps them.
    set(CMAKE_CXX_FLAGS_RELEASE -O2)
endif()
include(cmake/Targets.cmake)

find_package(Boost 1.74 CONFIG REQUIRED)
find_package(cryptominisat5 5.11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)
# CaDiCaL has no CMake package. Its header is sought beside the library: in an installation, or in its own source tree.
find_library(CADICAL_LIBRARY cadical REQUIRED DOC "CaDiCaL's library")
cmake_path(GET CADICAL_LIBRARY PARENT_PATH cadical_dir)
find_path(CADICAL_INCLUDE_DIR cadical.hpp HINTS ${cadical_dir}/../include ${cadical_dir}/../src ${cadical_dir} REQUIRED
          DOC "The folder of cadical.hpp")

add_subdirectory(lib)
partialmodel_add_subdirectories(tools)
if(PARTIALMODEL_INSTALL)
    include(cmake/Install.cmake)
endif()

if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
    if(PARTIALMODEL_BENCHMARKS)
        add_subdirectory(bench)
    endif()
endif()
