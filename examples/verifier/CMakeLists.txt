cmake_minimum_required(VERSION 3.25)
project(verifier LANGUAGES CXX)

find_package(partialmodel 0.1 REQUIRED)

add_executable(verifier verifier.cpp)
target_link_libraries(verifier PRIVATE partialmodel::partialmodel)
