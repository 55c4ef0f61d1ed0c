include(CMakePackageConfigHelpers)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/partialmodel)
install(DIRECTORY include/partialmodel TYPE INCLUDE)
install(EXPORT partialmodelTargets NAMESPACE partialmodel:: DESTINATION ${package_dir})
write_basic_package_version_file(partialmodelConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/partialmodelConfig.cmake ${PROJECT_BINARY_DIR}/partialmodelConfigVersion.cmake
        DESTINATION ${package_dir})

if(PROJECT_IS_TOP_LEVEL)
    install(DIRECTORY docs editors examples TYPE DOC PATTERN build EXCLUDE)
    install(FILES README.md TYPE DOC OPTIONAL)
    include(cmake/Package.cmake)
endif()
