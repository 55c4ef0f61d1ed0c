find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

file(GLOB_RECURSE pages CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/docs/*.md ${PROJECT_SOURCE_DIR}/examples/README.md)

# One test for each page that shows commands with their output.
foreach(page IN ITEMS README.md ${pages})
    set(path ${PROJECT_SOURCE_DIR}/${page})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(STRINGS ${path} blocks REGEX "^ *```console")
    if(blocks)
        add_test(NAME Manual.${page}
                 COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run_page.py ${path}
                         --program $<TARGET_FILE:pm-sat> --examples ${PROJECT_SOURCE_DIR}/examples
                         $<$<NOT:$<TARGET_EXISTS:java-calls>>:--without-java>
                 COMMAND_EXPAND_LISTS)
        set_tests_properties(Manual.${page} PROPERTIES LABELS manual SKIP_RETURN_CODE 77 TIMEOUT 900)
    endif()
endforeach()
