# Includes every installed header and links all of every library, so that a dependency which the package forgot shows.
cmake_minimum_required(VERSION 3.25)
project(all_libraries LANGUAGES CXX)

find_package(partialmodel REQUIRED)
get_directory_property(libraries IMPORTED_TARGETS)
list(FILTER libraries INCLUDE REGEX "^partialmodel::")

get_target_property(include_dirs partialmodel::partialmodel INTERFACE_INCLUDE_DIRECTORIES)
file(GLOB headers RELATIVE ${include_dirs} ${include_dirs}/partialmodel/*.hpp)
list(TRANSFORM headers REPLACE ".+" "#include <\\0>\n")
file(WRITE ${PROJECT_BINARY_DIR}/main.cpp ${headers} "int main() {}\n")

add_executable(all_libraries ${PROJECT_BINARY_DIR}/main.cpp)
# CMake repeats a library that another one needs, and a repeated whole archive defines everything twice.
list(TRANSFORM libraries REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
target_link_libraries(all_libraries PRIVATE -Wl,--whole-archive ${archives} -Wl,--no-whole-archive ${libraries})
