# A build with the tests is a developer's. Any other is made once, and should be quick.
if(PROJECT_IS_TOP_LEVEL AND BUILD_TESTING)
    set(for_development ON)
    set(usual_units folder)
else()
    set(for_development OFF)
    set(usual_units library)
endif()
option(PARTIALMODEL_WERROR "In a build with the tests, treat compiler warnings as errors" ${PROJECT_IS_TOP_LEVEL})
set(PARTIALMODEL_UNITS "" CACHE STRING
    "What is compiled as one unit: file, folder (usual with the tests) or library (usual without them)")
set(partialmodel_units ${PARTIALMODEL_UNITS})
if(NOT partialmodel_units)
    set(partialmodel_units ${usual_units})
endif()

# GCC spends a quarter of its time on collecting garbage, unless it may wait until a unit has taken this many kilobytes.
cmake_host_system_information(RESULT megabytes QUERY TOTAL_PHYSICAL_MEMORY)
cmake_host_system_information(RESULT cores QUERY NUMBER_OF_LOGICAL_CORES)
math(EXPR partialmodel_compiler_heap "${megabytes} * 1024 / 4 / ${cores} + 131072")
if(partialmodel_compiler_heap GREATER 2097152)
    set(partialmodel_compiler_heap 2097152)
endif()

# The language level, warnings and units of every target in the project.
function(partialmodel_configure_client target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
    if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
        # A unit includes the source files, and GCC then takes them for headers that must not have local types.
        target_compile_options(${target} PRIVATE --param=ggc-min-heapsize=${partialmodel_compiler_heap}
                               -Wno-subobject-linkage)
    endif()
    if(for_development)
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
                               $<$<BOOL:${PARTIALMODEL_WERROR}>:-Werror>)
    endif()
    if(NOT partialmodel_units STREQUAL "file")
        set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP
                              UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
    endif()
endfunction()

# The same, for a target that may also include the library's private headers.
function(partialmodel_configure target)
    partialmodel_configure_client(${target})
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
endfunction()

# Adds every C++ source file in the given folders to a target. Most of the compiler's time goes into the templates of
# the standard library, once in each unit, so fewer units build faster. In return, the names that files keep to
# themselves must differ within a namespace.
function(partialmodel_add_sources target)
    foreach(folder IN LISTS ARGN)
        file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
        target_sources(${target} PRIVATE ${sources})
        if(partialmodel_units STREQUAL "folder" AND NOT folder STREQUAL ".")
            string(MAKE_C_IDENTIFIER ${folder} unit)
        elseif(folder MATCHES "^(syntax|archface|fsp|promela|program|features|api)$")
            # Half of the core, so that two processors can share it.
            set(unit front_ends)
        else()
            string(MAKE_C_IDENTIFIER ${target} unit)
        endif()
        set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${unit})
        list(FILTER sources INCLUDE REGEX "_grammar\\.cpp$|/fsp/parse\\.cpp$")
        set_source_files_properties(${sources} PROPERTIES UNITY_GROUP grammars)
    endforeach()
endfunction()

# Compiles a target as the core is compiled, so that it can use the core's precompiled header.
function(partialmodel_share_headers target)
    target_compile_options(${target} PRIVATE -fPIC -fvisibility-inlines-hidden -fno-semantic-interposition)
    if(target STREQUAL "partialmodel")
        target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
    elseif(CMAKE_BUILD_TYPE STREQUAL "Sanitize")
        # Optimising instrumented code is slow, and pays only in the core. Code without it needs a header of its own.
        target_compile_options(${target} PRIVATE -O0)
        target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
    else()
        target_precompile_headers(${target} REUSE_FROM partialmodel)
        # GCC refuses the header unless the macros that Boost sets are the same.
        target_link_libraries(${target} PRIVATE $<BUILD_INTERFACE:Boost::headers>)
        # Loading and checking happen in the core. The rest gains little from the slower optimisations, and code that
        # mostly writes text gains least.
        if(target MATCHES "^(pm-sat|partialmodel_(edit|export|report|shard|workspace))$")
            target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-Og>)
        else()
            target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
        endif()
    endif()
endfunction()

# An installed library, known to its users as partialmodel::NAME.
function(partialmodel_add_library target name)
    add_library(${target} STATIC)
    add_library(partialmodel::${name} ALIAS ${target})
    partialmodel_configure(${target})
    partialmodel_share_headers(${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${target} PRIVATE fmt::fmt $<BUILD_INTERFACE:Boost::headers>
                          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
    if(PARTIALMODEL_INSTALL)
        install(TARGETS ${target} EXPORT partialmodelTargets)
    endif()
    set_property(GLOBAL APPEND PROPERTY PARTIALMODEL_LIBRARIES ${target})
endfunction()

function(partialmodel_link_core target)
    target_link_libraries(${target} PRIVATE partialmodel fmt::fmt nlohmann_json::nlohmann_json)
endfunction()

# Links a program to all of the project's libraries.
function(partialmodel_link_all target)
    get_property(libraries GLOBAL PROPERTY PARTIALMODEL_LIBRARIES)
    target_link_libraries(${target} PRIVATE ${libraries} fmt::fmt nlohmann_json::nlohmann_json)
endfunction()

# Adds each folder below `parent` that has a CMakeLists.txt.
function(partialmodel_add_subdirectories parent)
    file(GLOB lists CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${parent}/*/CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()
