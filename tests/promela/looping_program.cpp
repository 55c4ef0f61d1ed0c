#include "promela/random_program.hpp"

#include <map>

namespace partialmodel::testing {
namespace {

/// `$` and a letter stand for one of that letter's forms. The first of each ends the recursion.
std::string expand(std::string_view form, Draws& draws, int depth) {
    static const std::map<char, std::vector<std::string_view>> forms{
        {'v', {"b", "c", "d"}},
        {'t', {"$v", "!$v", "(n == 2)", "(n < 1)", "($v != $v)", "(len(q) > 0)"}},
        {'g', {"$t", "f.A", "!f.A", "k == 1", "k > 0", "f.A && $t", "k < 2 || $t"}},
        {'s',
         {"$v = 1 - $v", "$v = 0", "$v = 1", "own = 1 - own", "own = 1 - own; $s", "n = (n + 1) % 3", "$v = own",
          "$g -> $s", "$g -> $s", "$s; $s", "atomic { $g; $s }", "q ! $v", "q ? own", "r ! $v", "r ? own",
          "if :: $g -> $s :: else fi", "if :: $s :: $s fi", "if :: $g -> a[n] = 1 :: else fi"}},
        {'o', {":: $s", ":: $s :: $s", ":: $s :: $s :: $s", ":: $s :: $g -> break", ":: own = 1 - own :: $s"}},
        {'p', {"active proctype P$#() { bit own; do $o od }\n"}},
        {'q', {"", "$p", "$p$p"}},
        {'u', {"$t", "$t", "$t", "f.A", "(k == 1)"}},
        {'f',
         {"[] <> $t", "<> [] $t", "[] ($u -> <> $t)", "<> $t", "[] ($t || $u)", "($t U $f)", "($t V $f)", "($f || $f)",
          "[] ($t -> X $f)", "(([] <> $t) -> $f)", "((([] <> $t) -> ([] <> $u)) -> $f)", "((<> [] $t) -> $f)",
          "(((([] <> $t) -> ([] <> $t)) && (([] <> $t) -> ([] <> $t))) -> $f)"}}};
    std::string text;
    for (std::size_t at = 0; at < form.size(); ++at) {
        if (form[at] != '$') {
            text += form[at];
        } else if (const char letter = form[++at]; letter == '#') {
            text += std::to_string(draws.drawn().size());
        } else {
            const std::vector<std::string_view>& choices = forms.at(letter);
            text += expand(choices[depth > 5 ? 0 : draws.below(choices.size())], draws, depth + 1);
        }
    }
    return text;
}

} // namespace

RandomProgram loopingProgram(Draws& draws) {
    return {expand(R"(typedef features { bool A }
features f;
byte k, n; bit b, c, d, a[2];
chan q = [1] of { bit }; chan r = [0] of { bit };
$p$q
ltl one { $f }
ltl two { $f }
ltl three { $f }
)",
                   draws, 0),
            true};
}

} // namespace partialmodel::testing
