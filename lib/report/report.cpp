#include "api/model_data.hpp"
#include "report/data.hpp"
#include "report/extras.hpp"
#include "report_assets.hpp"
#include "session/whole_survey.hpp"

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

/// The page keeps a partial design for each way in which such terms can stand, so it takes only a few.
constexpr std::size_t mostCombinedTerms = 200;

void addCost(const model::PartialModel& model, verdict::Survey& survey, const page::Selection& selection,
             const ReportOptions& wanted, page::Diagram& diagram, page::Roots& roots) {
    model::Designs& designs = survey.checker->designs();
    const std::optional<session::Prices> prices = page::pricesOf(model, designs, wanted);
    roots.hasCost = prices.has_value();
    if (!selection.note.empty() || (prices && prices->combined.size() > mostCombinedTerms)) {
        const bool isKnown = survey.results.overall && survey.results.overall->result.explanation;
        roots.cheapest = prices && isKnown ? page::cheapestAtOnce(model, survey, *prices) : std::nullopt;
        return;
    }
    roots.prices = prices ? *prices : session::Prices({}, designs.space, nullptr);
    for (const auto& term : roots.prices->combined) {
        const std::optional<int> node = diagram.add(term.first);
        if (!node) {
            roots.prices.reset();
            return;
        }
        roots.combined.push_back(*node);
    }
}

} // namespace

Report report(const Model& model, const CheckOptions& options, const Control& control, const ResultListener& listener) {
    return report(model, options, control, listener, {});
}

Report report(const Model& model, const CheckOptions& options, const Control& control, const ResultListener& listener,
              const ReportOptions& wanted) {
    const model::PartialModel& inner = model.data().model;
    verdict::Survey survey = session::surveyWhole(inner, options, control, listener, verdict::Depth::Exact);
    const page::Selection selection = page::select(inner, survey);
    Report report{.results = survey.results};
    if (wanted.baseline) {
        report.comparison = wanted.perDesign ? wanted.baseline->comparePerDesign(model, report.results, control)
                                             : wanted.baseline->compare(report.results);
    }

    std::optional<page::Diagram> diagram;
    std::optional<int> all;
    if (selection.all) {
        all = diagram.emplace(survey.checker->designs().space, page::maxDiagramEdges).add(*selection.all);
    }
    page::Roots roots{.failing = std::vector<std::optional<int>>(selection.failing.size()),
                      .runs = std::vector<std::optional<int>>(selection.runs.size())};
    page::Gallery gallery;
    if (all) {
        for (std::size_t index = 0; index < selection.failing.size(); ++index) {
            if (selection.failing[index]) {
                roots.failing[index] = diagram->add(*selection.failing[index]);
            }
        }
        roots.all = *all;
        roots.counted = diagram->nodes().size();
        for (std::size_t index = 0; index < selection.runs.size(); ++index) {
            roots.runs[index] = selection.runs[index] ? diagram->add(*selection.runs[index]) : std::nullopt;
        }
        try {
            addCost(inner, survey, selection, wanted, *diagram, roots);
        } catch (const Interrupted&) {
            roots.prices.reset();
        }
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
    const std::string data = page::describe(model, report, selection, all ? &*diagram : nullptr, roots, gallery);
    report.html = fmt::format(layout, page::style, page::body, drawings, data, page::script);
    return report;
}

} // namespace partialmodel
