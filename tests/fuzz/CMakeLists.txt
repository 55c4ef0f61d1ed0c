option(PARTIALMODEL_FUZZ "Link the fuzz target to libFuzzer; see scripts/fuzz" OFF)

# Without libFuzzer the target is still compiled, so that it keeps up with the library.
if(PARTIALMODEL_FUZZ)
    add_executable(fuzz_load load.cpp)
    target_link_options(fuzz_load PRIVATE -fsanitize=fuzzer)
else()
    add_library(fuzz_load OBJECT load.cpp)
endif()
partialmodel_configure(fuzz_load)
target_link_libraries(fuzz_load PRIVATE partialmodel)
