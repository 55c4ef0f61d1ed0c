cmake_minimum_required(VERSION 3.25)
project(fetching LANGUAGES CXX)

include(FetchContent)
FetchContent_Declare(partialmodel GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
FetchContent_MakeAvailable(partialmodel)

add_executable(verifier ${partialmodel_SOURCE_DIR}/examples/verifier/verifier.cpp)
target_link_libraries(verifier PRIVATE partialmodel::partialmodel)
