include(${STEPS})
need(git)

# A fresh repository of the files as they are now, since the source may have changes, or no history at all.
foreach(part IN ITEMS CMakeLists.txt cmake include lib tools examples)
    file(COPY ${SOURCE_DIR}/${part} DESTINATION ${scratch}/origin)
endforeach()
set(git git -C origin -c user.name=test -c user.email=test@example.invalid -c commit.gpgsign=false)
run(${git} init --initial-branch=main)
run(${git} add --all)
run(${git} commit --message=Snapshot)

configure(${CMAKE_CURRENT_LIST_DIR}/fetching -DREPOSITORY=file://${scratch}/origin)
build_and_run_verifier()
file(REMOVE_RECURSE ${scratch})
