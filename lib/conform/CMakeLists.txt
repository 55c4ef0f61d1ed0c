partialmodel_add_library(partialmodel_conform conform)
partialmodel_add_sources(partialmodel_conform .)
target_link_libraries(partialmodel_conform PUBLIC partialmodel)

# A program that links the library learns here where the helper is, wherever the package was installed or moved.
set(jar partialmodel/java-calls.jar)
set(installed_data ${CMAKE_INSTALL_DATADIR})
if(NOT IS_ABSOLUTE ${CMAKE_INSTALL_DATADIR})
    set(installed_data $<INSTALL_PREFIX>/${CMAKE_INSTALL_DATADIR})
endif()
target_compile_definitions(partialmodel_conform INTERFACE
    "$<BUILD_INTERFACE:PARTIALMODEL_JAVA_HELPER=\"${PROJECT_BINARY_DIR}/share/${jar}\">"
    "$<INSTALL_INTERFACE:PARTIALMODEL_JAVA_HELPER=\"${installed_data}/${jar}\">")
file(RELATIVE_PATH bin_to_data ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_DATADIR})
target_compile_definitions(partialmodel_conform PRIVATE "HELPER_FROM_PROGRAM=\"${bin_to_data}/${jar}\""
                           "PROJECT_VERSION=\"${PROJECT_VERSION}\"")
