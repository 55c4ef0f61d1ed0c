find_package(benchmark REQUIRED)

# Each NAME_bench.cpp is one program.
file(GLOB sources CONFIGURE_DEPENDS *_bench.cpp)
foreach(source IN LISTS sources)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    partialmodel_configure(${name})
    partialmodel_share_headers(${name})
    partialmodel_link_all(${name})
    target_link_libraries(${name} PRIVATE benchmark::benchmark)
    target_compile_definitions(${name} PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endforeach()
