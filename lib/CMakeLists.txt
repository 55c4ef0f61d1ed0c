partialmodel_add_library(partialmodel partialmodel)
# The layers, each of which uses only those before it.
partialmodel_add_sources(partialmodel support logic constraints counting model model/program features lts
                         ltl program syntax archface fsp promela encode engine
                         engine/bmc engine/explicit engine/ic3 engine/induction engine/invariants engine/liveness
                         engine/portfolio engine/program engine/slice engine/walk
                         verdict session api sample)
target_link_libraries(partialmodel PRIVATE cryptominisat5 $<BUILD_INTERFACE:${CADICAL_LIBRARY}>
                      $<INSTALL_INTERFACE:cadical> PUBLIC Threads::Threads)
target_include_directories(partialmodel SYSTEM PRIVATE ${CADICAL_INCLUDE_DIR})

# The libraries built on the core have a CMakeLists.txt each.
partialmodel_add_subdirectories(.)
