set(tool ${PROJECT_SOURCE_DIR}/tools/pm-sat)
target_sources(threads_tests PRIVATE ${tool}/partial_results.cpp ${tool}/watchdog.cpp)
target_include_directories(threads_tests PRIVATE ${tool})
