find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# It sees only what an installed package offers.
add_executable(released_client client.cpp)
target_compile_options(released_client PRIVATE -O0)
target_link_libraries(released_client PRIVATE partialmodel::partialmodel partialmodel::certify partialmodel::conform
                      partialmodel::edit partialmodel::export partialmodel::report)

set(without_java $<$<NOT:$<TARGET_EXISTS:java-calls>>:--without-java>)
add_test(NAME Released.Client COMMAND released_client ${CMAKE_CURRENT_BINARY_DIR}/proof ${without_java}
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/project COMMAND_EXPAND_LISTS)
add_test(NAME Released.Commands
         COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/run_commands.py $<TARGET_FILE:pm-sat> ${without_java}
         COMMAND_EXPAND_LISTS)
set_tests_properties(Released.Client Released.Commands PROPERTIES LABELS released TIMEOUT 900)
