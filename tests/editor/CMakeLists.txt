find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
foreach(script IN LISTS scripts)
    cmake_path(GET script STEM name)
    add_test(NAME Editor.${name} COMMAND Python3::Interpreter -B -m unittest --verbose ${name}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(Editor.${name} PROPERTIES LABELS editor TIMEOUT 900 ENVIRONMENT
                         "PM_SAT=$<TARGET_FILE:pm-sat>;PM_SAT_HAS_JAVA=$<$<TARGET_EXISTS:java-calls>:yes>")
endforeach()
