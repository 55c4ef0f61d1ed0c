#include "api/model_data.hpp"
#include "report/data.hpp"
#include "report_assets.hpp"
#include "verdict/survey.hpp"

#include <partialmodel/report.hpp>

#include <fmt/format.h>

namespace partialmodel {
namespace {

/// The policy lets the page load nothing, from anywhere.
constexpr const char* layout = R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>pm-sat report</title>
<style>
{}</style>
</head>
<body>
{}<div id="drawings" hidden>
{}</div>
<script id="data" type="application/json">{}</script>
<script>
'use strict';
{}</script>
</body>
</html>
)";

} // namespace

Report report(const Model& model, const CheckOptions& options, const Control& control, const ResultListener& listener) {
    const model::PartialModel& inner = model.data().model;
    verdict::Survey survey = verdict::survey(inner, options, control, listener, verdict::Depth::Exact);
    const page::Selection selection = page::select(inner, survey);
    Report report{.results = std::move(survey.results)};

    std::optional<page::Diagram> diagram;
    std::optional<int> all;
    if (selection.all) {
        all = diagram.emplace(survey.checker->designs().space).add(*selection.all);
    }
    page::Roots roots{.failing = std::vector<std::optional<int>>(survey.failing.size())};
    page::Gallery gallery;
    if (all) {
        for (std::size_t index = 0; index < survey.failing.size(); ++index) {
            if (selection.failing[index]) {
                roots.failing[index] = diagram->add(*selection.failing[index]);
            }
        }
        roots.all = *all;
        roots.counted = diagram->nodes().size();
        gallery = page::draw(inner, survey.checker->designs(), selection.coversGuards ? &*diagram : nullptr);
    } else if (selection.all) {
        gallery.undrawn = {fmt::format("the report offers no choices and no pictures: the set of designs is past the "
                                       "limit of {} edges",
                                       page::maxDiagramEdges)};
    } else {
        gallery.undrawn = {fmt::format("the report offers no choices and no pictures, since {}",
                                       survey.checker ? "the combinations of its decisions could not be listed"
                                                      : "no design was found")};
    }
    if (!selection.note.empty()) {
        report.diagnostics.push_back({.severity = Severity::Note, .message = selection.note});
    }

    std::string drawings;
    for (const page::Gallery::Picture& picture : gallery.pictures) {
        drawings += picture.svg;
    }
    for (const std::string& note : gallery.undrawn) {
        report.diagnostics.push_back({.severity = Severity::Note, .message = note});
    }
    const std::string data =
        page::describe(model, report.results, selection, all ? &*diagram : nullptr, roots, gallery);
    report.html = fmt::format(layout, page::style, page::body, drawings, data, page::script);
    return report;
}

} // namespace partialmodel
