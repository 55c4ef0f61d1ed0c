partialmodel_add_library(partialmodel_certify certify)
# Only `make` uses the engines. It hands all that they find to `verify`.
partialmodel_add_sources(partialmodel_certify . verify make)
target_link_libraries(partialmodel_certify PUBLIC partialmodel)
