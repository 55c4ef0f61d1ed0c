#include "fsp/random_text.hpp"

#include <fmt/format.h>

#include <set>

namespace partialmodel::testing {
namespace {

using Words = std::vector<std::string>;

/// Each draw is a statement of its own, so that the text does not depend on a compiler's order of evaluation.
class Writer {
public:
    explicit Writer(Draws& draws) : draws_(draws), percentEnding_(chance(50) ? 90 : 30) {}

    bool chance(unsigned percent) { return draws_.chance(percent); }
    std::string maybe(unsigned percent, const Words& words) { return chance(percent) ? pick(words) : ""; }

    std::string primitive(const std::string& name) {
        name_ = name;
        ends_ = chance(percentEnding_);
        alphabet_.clear();
        std::string text = maybe(20, {"minimal ", "deterministic "}) + name + " = ";
        if (chance(20)) {
            text += "if " + guard() + " then ";
            text += choice(1, ends_) + " else ";
        }
        text += choice(1, ends_) + ",\n  Q[i:0..1] = ";
        text += chance(30) ? conditional(1, "Q[1-i]") : choice(1, false);
        std::string extension;
        for (const std::string& label : alphabet_) {
            extension += (extension.empty() ? "" : ", ") + label;
        }
        text += " + {" + extension + "}";
        text += maybe(15, relabellings_);
        text += maybe(15, hidings_);
        operands_.push_back(name);
        return text + ".\n";
    }

    std::string property() {
        operands_.emplace_back("SAFE");
        const std::string first = guard();
        return fmt::format("property SAFE = (when {0} a -> b -> SAFE | when !{0} a -> SAFE | when {1} c -> SAFE) "
                           "+ {{a, b, c}}.\n",
                           first, guard());
    }

    std::string composite(const std::string& name, bool isSystem) {
        std::string text = maybe(isSystem ? 0 : 30, {"minimal ", "deterministic ", "property ", "compose "});
        text += "||" + name + " = (" + operand();
        text += " || " + operand() + ")";
        text += maybe(15, relabellings_);
        text += maybe(30, {" << {a}", " >> {a}", " << {b, x}", " >> {c, d}"});
        text += maybe(35, hidings_);
        operands_.insert(operands_.end(), 3, name);
        return text + ".\n";
    }

private:
    std::string pick(const Words& words) { return words[draws_.below(words.size())]; }
    std::string guard() { return pick({"(A)", "(!A)", "(B > 0)", "(B == 1)", "(A != B)", "(A && B < 2)"}); }
    std::string action() { return *alphabet_.insert(pick({"a", "b", "c", "d"})).first + " -> "; }

    std::string operand() {
        std::string text = maybe(12, {"x:", "{x, y}::"});
        text += pick(operands_);
        return text + maybe(15, relabellings_);
    }

    std::string conditional(int depth, const std::string& otherwise) {
        std::string text = "if " + guard();
        text += " then (" + action();
        return text + body(depth) + ") else " + otherwise;
    }

    std::string choice(int depth, bool withEnd) {
        std::string text = withEnd ? "(" + action() + "END | " : "(";
        for (unsigned left = 1 + draws_.below(2); left > 0; --left) {
            text += chance(50) ? "when " + guard() + " " : "";
            text += action();
            text += body(depth - 1) + (left > 1 ? " | " : ")");
        }
        return text;
    }

    std::string body(int depth) {
        if (depth >= 0 && chance(25)) {
            return chance(50) ? choice(depth, false) : conditional(depth - 1, name_);
        }
        std::string text = maybe(12, {"STEP; ", "BOTH; "});
        if (!text.empty()) {
            alphabet_.insert({"a", "b", "c"});
        }
        return text + (chance(10) ? pick({"STOP", "ERROR"}) : pick({name_, "Q[0]", "Q[1]", ends_ ? "END" : name_}));
    }

    Draws& draws_;
    unsigned percentEnding_;
    const Words relabellings_{" / {a/b}", " / {{c, d}/a}", " / {b/x.a, a/d}"};
    const Words hidings_{" \\ {a}", " \\ {b, c}", " @ {a, d, x}"};
    Words operands_;
    std::string name_;
    bool ends_ = false;
    std::set<std::string> alphabet_;
};

} // namespace

RandomText::RandomText(Draws& draws) {
    Writer writer(draws);
    definitions = "STEP = if (A) then END else (a -> END | when (B) b -> STEP) + {a, b}.\n"
                  "LAST = if (B == 2) then END else (c -> END) + {c}.\n"
                  "||BOTH = (STEP || LAST).\n";
    for (const char* name : {"P0", "P1", "P2"}) {
        const std::string definition = writer.primitive(name);
        if (definition.starts_with("deterministic")) {
            mayLoseEnd.emplace_back(name);
        }
        definitions += definition;
    }
    definitions += writer.chance(30) ? writer.property() : "";
    for (const char* name : {"C0", "C1"}) {
        definitions += writer.composite(name, false);
        mayLoseEnd.emplace_back(name);
    }
    for (const std::string& name : mayLoseEnd) {
        definitions += fmt::format("||{0}_ALONE = {0}.\n", name);
    }
    definitions += writer.composite("SYSTEM", true);
}

} // namespace partialmodel::testing
