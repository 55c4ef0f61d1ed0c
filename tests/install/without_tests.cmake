include(${STEPS})

configure(${SOURCE_DIR} -DBUILD_TESTING=OFF -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON
          -DCMAKE_DISABLE_FIND_PACKAGE_benchmark=ON)
run(${CMAKE_CTEST_COMMAND} --test-dir build --show-only)
expect_output("Total Tests: 0")
file(REMOVE_RECURSE ${scratch})
