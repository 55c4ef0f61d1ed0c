option(PARTIALMODEL_WERROR "Treat compiler warnings as errors" ${PROJECT_IS_TOP_LEVEL})
option(PARTIALMODEL_UNITY "Compile each folder as one unit, which is several times as fast" ON)

# The language level, warnings and private include path of every target in the project.
function(partialmodel_configure target)
    target_compile_features(${target} PUBLIC cxx_std_20)
    set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
                           $<$<BOOL:${PARTIALMODEL_WERROR}>:-Werror>)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ${PARTIALMODEL_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# Adds every C++ source file in the given folders to a target. Each folder is compiled as one unit, so the names that
# its files keep to themselves must differ.
function(partialmodel_add_sources target)
    foreach(folder IN LISTS ARGN)
        file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/${folder}/*.cpp)
        target_sources(${target} PRIVATE ${sources})
        # A grammar's rules have short names, which would clash.
        list(FILTER sources EXCLUDE REGEX "(_grammar|/parse)\\.cpp$")
        string(MAKE_C_IDENTIFIER ${folder} group)
        set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${group})
    endforeach()
endfunction()

# An installed library, known to its users as partialmodel::NAME.
function(partialmodel_add_library target name)
    add_library(${target} STATIC)
    add_library(partialmodel::${name} ALIAS ${target})
    partialmodel_configure(${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} POSITION_INDEPENDENT_CODE ON
                          VISIBILITY_INLINES_HIDDEN ON)
    target_compile_options(${target} PRIVATE -fno-semantic-interposition)
    target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                               $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${target} PRIVATE fmt::fmt $<BUILD_INTERFACE:Boost::headers>
                          $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
    if(target STREQUAL partialmodel)
        target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/cmake/precompiled.hpp)
    else()
        target_precompile_headers(${target} REUSE_FROM partialmodel)
    endif()
    install(TARGETS ${target} EXPORT partialmodelTargets)
    set_property(GLOBAL APPEND PROPERTY PARTIALMODEL_LIBRARIES ${target})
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
