#include "features/feature_table.hpp"
#include "features/uvl_parser.hpp"
#include "support/disk.hpp"
#include "support/suggest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace partialmodel::features {
namespace {

using model::FileId;

constexpr std::size_t maxImportDepth = 64;
constexpr std::size_t maxImportBytes = std::size_t{256} << 20U;

/// Joins UVL files along their imports. A feature of an imported file has the import's name before its own.
class UvlReader {
public:
    explicit UvlReader(FeatureTable& table) : table_(table), sources_(table.model.sources) {}

    void run(const std::vector<FileId>& files) {
        for (const FileId file : files) {
            load(file);
        }
        for (const FileId file : files) {
            if (!imported_.contains(file)) {
                const logic::VariableId root = table_.forest.roots.emplace_back(addFeatures(file, ""));
                table_.model.constraints.push_back({table_.chosen(root),
                                                    fmt::format("the rule that {} is the root", table_.name(root)),
                                                    table_.forest.features[root].where});
            }
        }
        for (logic::VariableId id = 0; id < table_.forest.features.size(); ++id) {
            for (const Group& group : table_.forest.features[id].groups) {
                requireGroup(id, group, table_);
            }
        }
        for (const auto& [file, prefix] : instances_) {
            for (const UvlConstraint& constraint : loaded_.at(file).syntax.constraints) {
                table_.model.constraints.push_back(
                    {evaluate(constraint, prefix), constraint.text, constraint.where, true});
            }
        }
    }

private:
    struct Loaded {
        UvlFile syntax;
        /// For each import.
        std::vector<FileId> files;
    };

    void load(FileId file) {
        if (loaded_.contains(file)) {
            return;
        }
        Loaded loaded{parseUvl(sources_, file, table_.budget)};
        loading_.push_back(file);
        for (const UvlImport& import : loaded.syntax.imports) {
            const FileId other = loaded.files.emplace_back(open(import));
            if (std::ranges::count(loading_, other) > 0) {
                sources_.fail(import.where, "the imports go round in a circle");
            }
            if (loading_.size() > maxImportDepth) {
                sources_.fail(import.where, fmt::format("imports nest deeper than the limit of {}", maxImportDepth));
            }
            imported_.insert(other);
            load(other);
        }
        loading_.pop_back();
        loaded_.emplace(file, std::move(loaded));
    }

    /// A text that the caller gave comes before a file on disk.
    FileId open(const UvlImport& import) {
        namespace fs = std::filesystem;
        const fs::path path =
            (fs::path(sources_.name(import.where.file)).parent_path() / import.path).lexically_normal();
        for (FileId file = 0; file < sources_.size(); ++file) {
            if (fs::path(sources_.name(file)).lexically_normal() == path) {
                return file;
            }
        }
        try {
            sources_.imports.push_back(path);
            return sources_.add(path, readFile(path, maxImportBytes));
        } catch (const InputError& error) {
            sources_.fail(import.where,
                          fmt::format("cannot import {}: {}", path.string(), error.diagnostics().at(0).message));
        }
    }

    /// Returns the root.
    logic::VariableId addFeatures(FileId file, const std::string& prefix) {
        instances_.emplace_back(file, prefix);
        const Loaded& loaded = loaded_.at(file);
        std::vector<logic::VariableId> ids;
        for (const Feature& feature : loaded.syntax.features) {
            const std::optional<logic::VariableId> root = addImported(loaded, feature, prefix);
            ids.push_back(root ? *root : table_.add({prefix + feature.name, feature.attributes, {}, feature.where}));
        }
        for (std::size_t at = 0; at < ids.size(); ++at) {
            for (Group group : loaded.syntax.features[at].groups) {
                std::ranges::transform(group.members, group.members.begin(),
                                       [&](std::uint32_t own) { return ids[own]; });
                table_.forest.features[ids[at]].groups.push_back(std::move(group));
            }
        }
        return ids.front();
    }

    /// If a line of the tree names the root of an import, adds that file's features there.
    std::optional<logic::VariableId> addImported(const Loaded& loaded, const Feature& line, const std::string& prefix) {
        std::string wanted;
        for (std::size_t at = 0; at < loaded.files.size(); ++at) {
            const std::string alias = loaded.syntax.imports[at].alias + '.';
            const std::string root = alias + loaded_.at(loaded.files[at]).syntax.features.front().name;
            if (line.name == root) {
                if (table_.find(prefix + root)) {
                    sources_.fail(line.where, fmt::format("the feature '{}' is in the tree twice", root));
                }
                return addFeatures(loaded.files[at], prefix + alias);
            }
            wanted = line.name.starts_with(alias) ? root : wanted;
        }
        if (!wanted.empty()) {
            sources_.fail(line.where,
                          fmt::format("only the root of an import can stand in the tree, which is '{}'", wanted));
        }
        return std::nullopt;
    }

    logic::Formula featureOf(const UvlConstraint::Step& step, const std::string& prefix) const {
        if (const std::optional<logic::VariableId> id = table_.find(prefix + step.name)) {
            return table_.chosen(*id);
        }
        if (step.name == "true" || step.name == "false") {
            return logic::Formula::constant(step.name == "true");
        }
        std::vector<std::string> known;
        for (const Feature& feature : table_.forest.features) {
            if (feature.name.starts_with(prefix)) {
                known.push_back(feature.name.substr(prefix.size()));
            }
        }
        sources_.fail(step.where, fmt::format("unknown feature '{}'{}", step.name, didYouMean(step.name, known)));
    }

    logic::Formula evaluate(const UvlConstraint& constraint, const std::string& prefix) {
        using Op = UvlConstraint::Step::Op;
        logic::Formulas& formulas = table_.formulas;
        std::vector<logic::Formula> stack;
        for (const UvlConstraint::Step& step : constraint.steps) {
            table_.budget.tick(10);
            const std::span<const logic::Formula> operands = std::span(stack).last(step.operands);
            logic::Formula result;
            if (step.op == Op::Feature) {
                result = featureOf(step, prefix);
            } else if (step.op == Op::And || step.op == Op::Or) {
                result = step.op == Op::And ? formulas.all(operands) : formulas.any(operands);
            } else {
                result = step.op == Op::Not ? !operands[0] : operands[0];
                for (const logic::Formula next : operands.subspan(1)) {
                    result = step.op == Op::Implies ? formulas.implies(result, next) : equivalence(result, next);
                }
            }
            stack.resize(stack.size() - step.operands);
            stack.push_back(result);
        }
        return stack.back();
    }

    /// As two implications, which need no variables of their own as clauses.
    logic::Formula equivalence(logic::Formula a, logic::Formula b) {
        const logic::Formula forward = table_.formulas.implies(a, b);
        return table_.formulas.both(forward, table_.formulas.implies(b, a));
    }

    FeatureTable& table_;
    model::Sources& sources_;
    std::map<FileId, Loaded> loaded_;
    std::vector<FileId> loading_;
    std::set<FileId> imported_;
    /// Each place of a file in the tree, with what its names start with there.
    std::vector<std::pair<FileId, std::string>> instances_;
};

} // namespace

void readUvl(const std::vector<FileId>& files, FeatureTable& table) {
    UvlReader(table).run(files);
}

} // namespace partialmodel::features
