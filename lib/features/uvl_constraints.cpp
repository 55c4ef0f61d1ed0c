#include "features/uvl_parser.hpp"
#include "support/text.hpp"

#include <fmt/format.h>

#include <array>

namespace partialmodel::features {
namespace {

class ConstraintParser {
public:
    using Op = UvlConstraint::Step::Op;

    ConstraintParser(UvlLexer& lexer, std::vector<UvlConstraint::Step>& steps) : lexer_(lexer), steps_(steps) {}

    /// From the loosest operator to the tightest. All of them group to the left, as in UVL's own grammar.
    void parse(std::size_t level = 0) {
        static constexpr std::array<std::pair<std::string_view, Op>, 4> operators{
            {{"<=>", Op::Iff}, {"=>", Op::Implies}, {"|", Op::Or}, {"&", Op::And}}};
        if (level == operators.size()) {
            parseNegation();
            return;
        }
        std::size_t operands = 1;
        for (parse(level + 1); lexer_.accept(operators[level].first); ++operands) {
            parse(level + 1);
        }
        if (operands > 1) {
            steps_.push_back({operators[level].second, operands});
        }
    }

private:
    void parseNegation() {
        bool negated = false;
        while (lexer_.accept("!")) {
            negated = !negated;
        }
        const UvlToken first = lexer_.peek();
        if (lexer_.accept("(")) {
            parse();
            lexer_.expect(")");
        } else {
            parseFeature(first);
        }
        static constexpr std::array arithmetic{"==", "!=", "<", "<=", ">", ">=", "+", "-", "*", "/"};
        if (const UvlToken& next = lexer_.peek(); std::ranges::count(arithmetic, next.text) > 0) {
            refuseLevel(lexer_, next, fmt::format("the operator '{}'", next.text), "Arithmetic");
        }
        if (negated) {
            steps_.push_back({Op::Not, 1});
        }
    }

    void parseFeature(const UvlToken& first) {
        if (first.text == "-" || (first.kind == UvlToken::Kind::Number &&
                                  first.text.find_first_not_of("0123456789") == std::string_view::npos)) {
            refuseLevel(lexer_, first, "a number in a constraint", "Arithmetic");
        }
        if (first.kind == UvlToken::Kind::String) {
            refuseLevel(lexer_, first, "a string constraint", "Type");
        }
        std::string name = parseReference(lexer_, "a feature, '!' or '('");
        static constexpr std::array functions{"sum", "avg", "len", "floor", "ceil"};
        if (lexer_.peek().text == "(" && std::ranges::count(functions, name) > 0) {
            refuseLevel(lexer_, first, fmt::format("the aggregate function '{}'", name),
                        name == "len" ? "Type" : "Arithmetic");
        }
        steps_.push_back({Op::Feature, 0, std::move(name), lexer_.locate(first)});
    }

    UvlLexer& lexer_;
    std::vector<UvlConstraint::Step>& steps_;
};

} // namespace

std::string parseReference(UvlLexer& lexer, std::string_view expected, char separator) {
    std::string name;
    do {
        const UvlToken part = lexer.peek();
        if (part.kind == UvlToken::Kind::Number) {
            lexer.fail(part, "a name that starts with a digit needs double quotes");
        }
        if (part.kind != UvlToken::Kind::Word && (part.kind != UvlToken::Kind::Quoted || part.text.size() == 2)) {
            lexer.failOnNext(name.empty() ? expected : "a name");
        }
        name.append(name.empty() ? 0 : 1, separator);
        name += part.kind == UvlToken::Kind::Word ? part.text : part.text.substr(1, part.text.size() - 2);
        lexer.take();
    } while (lexer.accept("."));
    return withoutControls(std::move(name));
}

UvlConstraint parseConstraint(UvlLexer& lexer) {
    const UvlToken first = lexer.peek();
    UvlConstraint constraint{.where = lexer.locate(first)};
    ConstraintParser(lexer, constraint.steps).parse();
    constraint.text = lexer.since(first);
    return constraint;
}

void refuseLevel(const UvlLexer& lexer, const UvlToken& token, std::string_view what, std::string_view level) {
    lexer.fail(token, fmt::format("{} belongs to UVL's {} level, and only the Boolean level is read", what, level));
}

} // namespace partialmodel::features
