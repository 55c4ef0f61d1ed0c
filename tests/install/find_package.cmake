include(${STEPS})

install_project()
configure(${prefix}/${doc_dir}/examples/verifier -DCMAKE_PREFIX_PATH=${prefix})
build_and_run_verifier()

file(REMOVE_RECURSE ${scratch}/build)
configure(${CMAKE_CURRENT_LIST_DIR}/all_libraries -DCMAKE_PREFIX_PATH=${prefix})
run(${CMAKE_COMMAND} --build build)
file(REMOVE_RECURSE ${scratch})
