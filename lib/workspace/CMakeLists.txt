partialmodel_add_library(partialmodel_workspace workspace)
partialmodel_add_sources(partialmodel_workspace . symbols changes lsp)
target_link_libraries(partialmodel_workspace PUBLIC partialmodel partialmodel_conform PRIVATE partialmodel_edit)
target_compile_definitions(partialmodel_workspace PRIVATE "PROJECT_VERSION=\"${PROJECT_VERSION}\"")
