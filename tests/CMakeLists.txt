find_package(GTest REQUIRED)
include(GoogleTest)

set(PARTIALMODEL_CORPUS ${PROJECT_SOURCE_DIR}/../shared/corpus CACHE PATH
    "Other people's models with their expected answers; the tests that need them are skipped where it is absent")

add_library(test_support STATIC)
partialmodel_configure(test_support)
partialmodel_add_sources(test_support support)
partialmodel_link_core(test_support)
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC GTest::gmock)
set_source_files_properties(support/files.cpp PROPERTIES COMPILE_DEFINITIONS
    "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\";BINARY_DIR=\"${PROJECT_BINARY_DIR}\";CORPUS_DIR=\"${PARTIALMODEL_CORPUS}\"")

# It only holds the precompiled header of the test programs.
file(CONFIGURE OUTPUT empty.cpp CONTENT "")
add_library(test_headers OBJECT ${CMAKE_CURRENT_BINARY_DIR}/empty.cpp)
partialmodel_configure(test_headers)
partialmodel_link_core(test_headers)
target_link_libraries(test_headers PRIVATE GTest::gmock)
target_compile_options(test_headers PRIVATE -O0)
target_precompile_headers(test_headers PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp <gmock/gmock.h>)

# Each folder of *_test.cpp files is one program, FOLDER_tests, whose tests carry the folder's name as their label.
file(GLOB suites CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM suites REPLACE "/.*" "")
list(REMOVE_DUPLICATES suites)
foreach(suite IN LISTS suites)
    add_executable(${suite}_tests)
    partialmodel_configure(${suite}_tests)
    partialmodel_add_sources(${suite}_tests ${suite})
    target_link_libraries(${suite}_tests PRIVATE test_support GTest::gmock_main)
    # The thread sanitizer's build has only this suite, and then need not compile the other libraries.
    if(suite STREQUAL "threads")
        partialmodel_link_core(${suite}_tests)
    else()
        partialmodel_link_all(${suite}_tests)
        add_dependencies(${suite}_tests pm-sat)
    endif()
    # Optimising the assertion macros takes far longer than it saves.
    target_compile_options(${suite}_tests PRIVATE -O0)
    target_precompile_headers(${suite}_tests REUSE_FROM test_headers)
    gtest_discover_tests(${suite}_tests DISCOVERY_MODE PRE_TEST PROPERTIES LABELS ${suite} TIMEOUT 900)
endforeach()

partialmodel_add_subdirectories(.)
