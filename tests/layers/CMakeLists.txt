find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

add_test(NAME Layers.Includes COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/check_layers.py)
set_tests_properties(Layers.Includes PROPERTIES LABELS layers)
