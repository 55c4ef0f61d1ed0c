# Each test is a script that works in a fresh folder outside the checkout.
foreach(name IN ITEMS main_job find_package without_tests debian_package fetch_content)
    add_test(NAME install.${name} COMMAND ${CMAKE_COMMAND}
             -DSOURCE_DIR=${PROJECT_SOURCE_DIR} -DBINARY_DIR=${PROJECT_BINARY_DIR} -DCONFIG=$<CONFIG>
             -DSTEPS=${CMAKE_CURRENT_BINARY_DIR}/steps.cmake -P ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cmake)
    set_tests_properties(install.${name} PROPERTIES LABELS install TIMEOUT 900 SKIP_REGULAR_EXPRESSION "-- Skipped: ")
endforeach()
# Installing writes a manifest into the build folder.
set_tests_properties(install.main_job install.find_package install.debian_package PROPERTIES RESOURCE_LOCK manifest)
set_tests_properties(install.fetch_content PROPERTIES LABELS "install;slow" TIMEOUT 3600)

configure_file(steps.cmake.in steps.cmake @ONLY)
configure_file(toolchain.cmake.in toolchain.cmake @ONLY)
