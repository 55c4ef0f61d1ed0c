#include "features/uvl_parser.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace partialmodel::features {
namespace {

class UvlParser {
public:
    UvlParser(const model::Sources& sources, model::FileId file, const Budget& budget)
        : sources_(sources), lexer_(sources, file, budget) {}

    UvlFile run() {
        margin_ = lexer_.indentation();
        if (lexer_.accept("namespace")) {
            parseReference(lexer_, "a name");
            endLine();
        }
        section("include", [&] { parseLevel(); });
        section("imports", [&] { parseImport(); });
        const UvlToken heading = lexer_.peek();
        if (heading.text != "features") {
            lexer_.failOnNext("'features'");
        }
        section("features", [&] { parseTreeLine(); });
        if (file_.features.empty()) {
            lexer_.fail(heading, "the root feature is missing; indent it on the next line");
        }
        closeDeeperThan(margin_);
        file_.hasConstraintSection =
            section("constraints", [&] { file_.constraints.push_back(parseConstraint(lexer_)); });
        if (lexer_.peek().kind != Kind::End) {
            lexer_.failOnNext(file_.hasConstraintSection ? "an indented constraint"
                                                         : "an indented line of the tree, or 'constraints'");
        }
        return std::move(file_);
    }

private:
    using Kind = UvlToken::Kind;

    /// A line of the tree whose children may still come. Features and groups alternate.
    struct OpenLine {
        std::size_t indentation;
        std::uint32_t feature;
        bool isGroup;
    };

    bool section(std::string_view keyword, const std::function<void()>& parseLine) {
        if (!lexer_.accept(keyword)) {
            return false;
        }
        for (endLine(); lexer_.peek().kind != Kind::End && lexer_.indentation() > margin_; endLine()) {
            parseLine();
        }
        return true;
    }

    void endLine() {
        if (lexer_.peek().kind != Kind::LineEnd) {
            lexer_.failOnNext("the end of the line");
        }
        lexer_.take();
    }

    void parseLevel() {
        const UvlToken major = lexer_.peek();
        if (major.text == "Arithmetic" || major.text == "Type") {
            refuseLevel(lexer_, major, "this 'include'", major.text);
        }
        if (!lexer_.accept("Boolean")) {
            lexer_.failOnNext("'Boolean', 'Arithmetic' or 'Type'");
        }
        if (lexer_.accept(".") && !lexer_.accept("*") &&
            !(lexer_.accept("group") && lexer_.accept("-") && lexer_.accept("cardinality"))) {
            lexer_.fail(major, "the Boolean level has only 'Boolean.group-cardinality' and 'Boolean.*'");
        }
    }

    void parseImport() {
        const UvlToken first = lexer_.peek();
        const std::string path = parseReference(lexer_, "a model to import", '/');
        std::string alias = path;
        std::ranges::replace(alias, '/', '.');
        alias = lexer_.accept("as") ? parseReference(lexer_, "a name") : alias;
        if (std::ranges::count(file_.imports, alias, &UvlImport::alias) > 0) {
            lexer_.fail(first, fmt::format("two imports have the name '{}'", alias));
        }
        file_.imports.push_back({path + ".uvl", alias, lexer_.locate(first)});
    }

    void closeDeeperThan(std::size_t indentation) {
        for (; !open_.empty() && open_.back().indentation > indentation; open_.pop_back()) {
            requireMembers(open_.back());
        }
    }

    void requireMembers(const OpenLine& line) const {
        if (line.isGroup && file_.features[line.feature].groups.back().members.empty()) {
            sources_.fail(file_.features[line.feature].groups.back().where,
                          "this group has no features; indent them below it");
        }
    }

    void parseTreeLine() {
        const UvlToken first = lexer_.peek();
        const std::size_t indentation = lexer_.indentation();
        if (!open_.empty() && indentation <= open_.back().indentation) {
            closeDeeperThan(indentation);
            if (open_.empty() || open_.back().indentation != indentation) {
                lexer_.fail(first, "this line's indentation matches that of no line above it");
            }
            requireMembers(open_.back());
            open_.pop_back();
        }
        const bool isGroup = first.text == "[" || std::ranges::count(groupKeywords, first.text) > 0;
        if (isGroup && (open_.empty() || open_.back().isGroup)) {
            lexer_.fail(first, "a group must be indented below a feature");
        }
        if (isGroup) {
            file_.features[open_.back().feature].groups.push_back(parseGroup());
            open_.push_back({indentation, open_.back().feature, true});
            return;
        }
        const auto id = static_cast<std::uint32_t>(file_.features.size());
        if (open_.empty() && id > 0) {
            lexer_.fail(first, "a feature model has only one root; put this feature in a group");
        }
        if (!open_.empty()) {
            if (!open_.back().isGroup) {
                lexer_.failOnNext("'mandatory', 'optional', 'or', 'alternative' or a cardinality such as [1..2]");
            }
            file_.features[open_.back().feature].groups.back().members.push_back(id);
        }
        file_.features.push_back(parseFeature());
        open_.push_back({indentation, id, false});
    }

    Group parseGroup() {
        const UvlToken first = lexer_.take();
        Group group{.kind =
                        static_cast<Group::Kind>(std::ranges::find(groupKeywords, first.text) - groupKeywords.begin()),
                    .where = lexer_.locate(first)};
        if (group.kind == Group::Kind::Cardinality) {
            group.most = group.fewest = parseBound();
            if (lexer_.accept("..")) {
                group.most = lexer_.accept("*") ? std::nullopt : std::optional(parseBound());
            }
            lexer_.expect("]");
            if (group.most && *group.most < group.fewest) {
                lexer_.fail(first, "this cardinality's lower bound is above its upper bound");
            }
        }
        return group;
    }

    std::size_t parseBound() {
        const std::string_view digits = lexer_.peek().text;
        std::uint32_t bound = 0;
        if (const auto [end, fault] = std::from_chars(digits.begin(), digits.end(), bound);
            fault != std::errc() || end != digits.end()) {
            lexer_.failOnNext("a number of features");
        }
        lexer_.take();
        return bound;
    }

    Feature parseFeature() {
        const UvlToken first = lexer_.peek();
        Feature feature{.name = parseReference(lexer_, "a feature"), .where = lexer_.locate(first)};
        const UvlToken second = lexer_.peek();
        if (second.kind == Kind::Quoted || (second.kind == Kind::Word && second.text != "cardinality")) {
            if (first.text == "Integer" || first.text == "Real" || first.text == "String") {
                refuseLevel(lexer_, first, fmt::format("a feature of type {}", first.text), "Type");
            }
            if (first.text != "Boolean") {
                lexer_.fail(first, "a name with a space needs double quotes");
            }
            feature = {.name = parseReference(lexer_, "a feature"), .where = lexer_.locate(second)};
        }
        if (lexer_.peek().text == "cardinality") {
            refuseLevel(lexer_, lexer_.peek(), "a feature cardinality", "Arithmetic");
        }
        if (lexer_.accept("{")) {
            feature.attributes = parseAttributes();
        }
        return feature;
    }

    void parseList(std::string_view closing, const std::function<void()>& parseItem) {
        if (!lexer_.accept(closing)) {
            do {
                parseItem();
            } while (lexer_.accept(","));
            lexer_.expect(closing);
        }
    }

    /// After the opening brace.
    std::vector<std::string> parseAttributes() {
        const auto addConstraint = [&] { file_.constraints.push_back(parseConstraint(lexer_)); };
        std::vector<std::string> attributes;
        parseList("}", [&] {
            const UvlToken key = lexer_.peek();
            if (lexer_.accept("constraint")) {
                addConstraint();
            } else if (lexer_.accept("constraints")) {
                lexer_.expect("[");
                parseList("]", addConstraint);
            } else {
                parseReference(lexer_, "an attribute");
                if (lexer_.peek().text != "," && lexer_.peek().text != "}") {
                    parseValue();
                }
                attributes.emplace_back(lexer_.since(key));
            }
        });
        return attributes;
    }

    void parseValue() {
        if (lexer_.accept("{")) {
            parseAttributes();
        } else if (lexer_.accept("[")) {
            parseList("]", [&] { parseValue(); });
        } else if (const Kind kind = lexer_.peek().kind; kind == Kind::String || kind == Kind::Quoted) {
            lexer_.take();
        } else if (!lexer_.accept("true") && !lexer_.accept("false")) {
            lexer_.accept("-");
            const bool isWhole = acceptNumber();
            if (!(lexer_.accept(".") ? acceptNumber() : isWhole)) {
                lexer_.failOnNext("an attribute's value");
            }
        }
    }

    bool acceptNumber() { return lexer_.peek().kind == Kind::Number && lexer_.accept(lexer_.peek().text); }

    const model::Sources& sources_;
    UvlLexer lexer_;
    UvlFile file_;
    std::size_t margin_ = 0;
    std::vector<OpenLine> open_;
};

} // namespace

UvlFile parseUvl(const model::Sources& sources, model::FileId file, const Budget& budget) {
    return UvlParser(sources, file, budget).run();
}

} // namespace partialmodel::features
