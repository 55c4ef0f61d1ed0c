partialmodel_add_library(partialmodel_report report)
partialmodel_add_sources(partialmodel_report .)
target_link_libraries(partialmodel_report PUBLIC partialmodel PRIVATE partialmodel_export)

# Sets `variable` to the text of these files of the page, one after the other.
function(partialmodel_read_page variable)
    set(whole "")
    foreach(name IN LISTS ARGN)
        file(READ page/${name} text)
        string(APPEND whole "${text}")
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${name})
    endforeach()
    set(${variable} "${whole}" PARENT_SCOPE)
endfunction()

partialmodel_read_page(BODY body.html)
partialmodel_read_page(STYLE style.css)
partialmodel_read_page(SCRIPT dom.js data.js designs.js cheapest.js choices.js decisions.js sequence.js run.js advice.js
                       results.js together.js processes.js main.js)
configure_file(assets.hpp.in report_assets.hpp @ONLY)
target_include_directories(partialmodel_report PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
