# `cpack` in the build folder makes one Debian package of the program, the libraries, the headers and the manual.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The partialmodel project")
set(CPACK_PACKAGE_DESCRIPTION
    "Checks models in Archface-U or FSP over all the designs that their open
decisions allow. Holds the program pm-sat, and the C++ libraries with their
headers and CMake package.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
# The program's shared libraries are read off it. Linking the static libraries needs the -dev packages too.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "cpp, libcryptominisat5-dev (>= 5.11), libcadical-dev, libfmt-dev")
# For the pictures of `report`, and for reading Java code.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "graphviz, libasm-java, default-jdk-headless (>= 2:1.17) | java17-sdk-headless")
include(CPack)
