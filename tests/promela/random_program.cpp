// A grammar with a letter for each kind of phrase. In a form, `$x` stands for a phrase of kind x.
//
// State spaces stay small because a wide variable is only ever given a bounded expression, or a copy.

#include "promela/random_program.hpp"

#include "support/random_model.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <iostream>

namespace partialmodel::testing {
namespace {

/// What a form needs. The program's topics are drawn, and the rest tell where the phrase stands.
enum Need : unsigned {
    arithmetic = 1U << 0U,
    arrays = 1U << 1U,
    records = 1U << 2U,
    buffers = 1U << 3U,
    handshakes = 1U << 4U,
    channelValues = 1U << 5U,
    atomics = 1U << 6U,
    escapes = 1U << 7U,
    timeouts = 1U << 8U,
    jumps = 1U << 9U,
    loops = 1U << 10U,
    labels = 1U << 11U,
    runs = 1U << 12U,
    remotes = 1U << 13U,
    provisos = 1U << 14U,
    stacks = 1U << 15U,
    lastTopic = stacks,
    errors = 1U << 16U,
    acceptance = 1U << 17U,
    inProcess = 1U << 18U,
    /// Outside every atomic sequence.
    unbroken = 1U << 19U,
    /// Outside every d_step.
    mayBlock = 1U << 20U,
    mayNest = 1U << 21U,
    inMainLoop = 1U << 22U,
    mayCompute = 1U << 23U,
    /// Past the process P, which SPIN does not let name its own labels.
    pastFirst = 1U << 24U,
    /// Neither goes with a rendezvous.
    priorities = 1U << 25U,
    enabledness = 1U << 26U,
};

struct Form {
    std::string_view text;
    unsigned needs = 0;
    unsigned weight = 1;
};

const std::map<char, std::vector<Form>>& grammar() {
    constexpr unsigned transfer = buffers | mayBlock;
    constexpr unsigned compound = mayNest | mayBlock;
    static const std::map<char, std::vector<Form>> forms{
        {'c', {{"0"}, {"1"}, {"2"}}},
        {'C',
         {{"$c", 0, 3},
          {"255", arithmetic},
          {"256", arithmetic},
          {"(-1)", arithmetic},
          {"(-3)", arithmetic},
          {"32767", arithmetic},
          {"'a'", arithmetic}}},
        // Narrow variables, wide ones, and any.
        {'n', {{"g", 0, 2}, {"b"}, {"l", inProcess, 2}, {"pair.x", records}, {"pairs[$j].x", records}}},
        {'w',
         {{"y", 0, 2},
          {"m", inProcess, 2},
          {"s", arithmetic},
          {"z", arithmetic},
          {"a[$i]", arrays, 3},
          {"own[$i]", arrays | inProcess, 3},
          {"pair.y", records},
          {"pairs[$j].y", records}}},
        {'v', {{"$n"}, {"$w"}}},
        {'i', {{"$c"}, {"g % 3"}, {"l % 3", inProcess}, {"b"}, {"k"}, {"g", errors}}},
        {'j', {{"0"}, {"b"}, {"g & 1"}}},
        // Expressions without a wide variable, and any.
        {'b',
         {{"$C", 0, 3},
          {"$n", 0, 3},
          {"k"},
          {"_pid", inProcess},
          {"($b $o $b)", mayCompute, 2},
          {"(f.A -> $b : $b)", mayCompute},
          {"len($q)", buffers},
          {"(~$n)", arithmetic},
          {"($b * $n)", arithmetic | mayCompute},
          {"($n << $c)", arithmetic}}},
        {'e',
         {{"$v", 0, 5},
          {"$b", 0, 2},
          {"($e $o $e)", mayCompute, 2},
          {"($t -> $e : $e)", mayCompute},
          {"($e / $D)", arithmetic | mayCompute},
          {"($e % $D)", arithmetic | mayCompute},
          {"($e >> $c)", arithmetic | mayCompute},
          {"(- $v)", arithmetic},
          {"($n $o $n $o $c $r $c)", arithmetic}}},
        {'o', {{"+", 0, 2}, {"-", arithmetic}, {"&"}, {"|"}, {"^"}}},
        {'D', {{"2"}, {"3"}, {"(-2)"}, {"(b + 1)"}}},
        {'r', {{"==", 0, 2}, {"!=", 0, 3}, {"<"}, {"<="}, {">"}, {">="}}},
        {'t',
         {{"($v $r $c)", 0, 5},
          {"($e $r $e)", mayCompute, 2},
          {"f.A"},
          {"enabled($c)", enabledness, 2},
          {"($v != k)", 0, 2},
          {"(!$t)", mayCompute},
          {"($t && $t)", mayCompute},
          {"($t || $t)", mayCompute, 2},
          {"(len($q) $r $c)", buffers},
          {"P@here", remotes | pastFirst, 2},
          {"P[0]@here", remotes | pastFirst},
          {"(P[0]:m $r $c)", remotes | pastFirst},
          {"(_nr_pr $r 2)", remotes | runs, 3},
          {"(_last != $c)", remotes | loops}}},
        // Channels, and what stands for the two fields of a message.
        {'q', {{"q", 0, 3}, {"qs[$j]", arrays}, {"mine", channelValues | inProcess, 2}, {"box", runs | inProcess, 2}}},
        {'h', {{"r", 0, 3}, {"rs[$j]", arrays}}},
        {'T', {{"ping", 0, 2}, {"pong"}}},
        {'m', {{"$T, $b", 0, 3}, {"$T($v)"}, {"$T, $v"}}},
        {'p',
         {{"_, $v", 0, 3},
          {"$T, $v", 0, 2},
          {"$T($c)"},
          {"_, _"},
          {"_, eval($e)"},
          {"y, $n"},
          {"g, a[g % 3]", arrays}}},
        {'P', {{"$T, _"}, {"_, $c"}, {"_, eval($v)"}, {"ping, y"}}},
        // Statements that cannot block.
        {'a',
         {{"$n = $e", 0, 4},
          {"$w = $b", 0, 4},
          {"$w = $v"},
          {"$n++", 0, 2},
          {"$n--"},
          {"$w = ($e + 1) % 3"},
          {"swap(y, m)", loops},
          {"printf(\"%d\", $e)"},
          {"if :: top < 3 -> own[top] = $b; top++ :: else fi", stacks, 4},
          {"if :: top > 0 -> top--; $v = own[top] :: else fi", stacks, 3},
          {"if :: top > 0 -> y = own[0]; own[0] = own[1]; own[1] = own[2]; top-- :: else fi", stacks, 2},
          {"mine = $Q", channelValues | buffers}}},
        {'Q', {{"q"}, {"qs[0]"}, {"qs[1]"}}},
        // Statements that can.
        {'g',
         {{"$t", 0, 4},
          {"$q!$m", buffers, 4},
          {"$q?$p", buffers, 4},
          {"$q!!$m", buffers},
          {"$q?\?$p", buffers},
          {"$q?\?<$T, $v>", buffers},
          {"$q?<_, $v>", buffers},
          {"$q?[$P]", buffers},
          {"$q?\?[$P]", buffers},
          {"$F($q)", buffers},
          {"$F($q) && $t", buffers},
          {"$h!$m", handshakes | mayBlock, 6},
          {"$h?$p", handshakes | mayBlock, 6},
          {"timeout", timeouts | mayBlock, 3},
          {"post!$Q", transfer | channelValues},
          {"post?mine", transfer | channelValues},
          {"via!$m", channelValues | mayBlock, 2},
          {"via?$p", channelValues | mayBlock, 2}}},
        {'F', {{"empty"}, {"nempty"}, {"full"}, {"nfull"}}},
        {'s',
         {{"$a", 0, 10},
          {"$g", mayBlock, 4},
          {"$g", errors},
          {"assert($t || $v != k)", 0, 3},
          {"if :: $t -> $S :: else -> $S fi", mayNest, 2},
          {"if :: $t -> $S :: $t -> $S :: else fi", mayNest},
          {"if :: $O :: $O fi", compound, 3},
          {"if :: $g -> $S :: $a fi", mayNest},
          {"if :: if :: $t -> $a :: else -> $a fi :: $O fi", compound},
          {"if :: $g -> $a :: else -> $a fi", compound},
          {"$A", atomics | compound, 6},
          {"{ $S } unless { $g; $s }", escapes | compound, 5},
          {"{ $O } unless { $t }", escapes | compound},
          {"if :: $t -> goto here :: else fi", jumps | unbroken, 3},
          {"if :: $O :: goto last fi", jumps | compound},
          {"if :: $t -> break :: else fi", jumps | inMainLoop | mayBlock, 2},
          {"for (round : 0 .. $j) { $a }", loops, 2},
          {"for (round in a) { $a }", loops | arrays},
          {"select (y : 0 .. 2)", loops | mayBlock},
          {"select (m : b .. 2)", loops | mayBlock},
          {"do :: $O :: $t -> break od", loops | compound | unbroken},
          {"$a; $L$#: $s", labels | compound, 5},
          {"$L$#: $g", labels | unbroken, 3},
          {"$a; { $L$#: do :: $O :: $t -> break od }", labels | compound | unbroken},
          {"if :: $L$#: do :: $O :: $t -> break od :: $O fi", labels | compound | unbroken},
          {"$a; $L$#: { do :: $O od } unless { $t }", labels | escapes | compound | unbroken},
          {"atomic { $[$a; if :: $t -> goto last :: $O fi$] }", atomics | jumps | compound, 2},
          {"mail!pairs[$j]", records | transfer, 2},
          {"mail?pair", records | transfer},
          {"mail?$n, $w", records | transfer},
          {"$a; { byte late[2] = $b; late[1] = !late[1]; $v = late[$j] }", arrays | loops},
          {"via = $V", channelValues},
          {"set_priority(_pid, 1 + b)", priorities | mayBlock, 2},
          {"if :: spawned < 2 -> spawned++; run child($b, $Q) :: else fi", runs | mayBlock}}},
        {'V', {{"q"}, {"qs[1]"}, {"r", handshakes, 2}}},
        {'L', {{"end"}, {"progress"}, {"accept", acceptance}}},
        {'S', {{"$s", 0, 2}, {"$s; $s"}}},
        {'O', {{"$g -> $S", 0, 4}, {"$a; $S"}, {"$A", atomics, 3}}},
        {'A',
         {{"atomic { $[$g -> $S$] }", 0, 2},
          {"atomic { $[$a; $S; $s$] }", 0, 2},
          {"d_step { $($g -> $S$] }"},
          {"d_step { $($a; $S$] }"}}},
        // Bodies of processes.
        {'B',
         {{"here: $E do\n  :: $<$O\n  :: $O$]\n  od", 0, 4},
          {"$s;\n  here: $s;\n  $s", 0, 2},
          {"$a;\n  here: $E do\n  :: $<$O; progress$#: $a\n  :: $O\n  :: $t -> break$]\n  od", 0, 2}}},
        // What a server does with the list that it keeps: add, take, seek, and now and then read a stale cell.
        {'U',
         {{"r?ping, m -> if :: top < 3 -> own[top] = m; top++ :: else fi", 0, 3},
          {"top < 3 -> atomic { r?ping, m; own[(l + top) % 3] = m; top++ }"},
          {"top < 2 -> r?ping, own[top]; top++"},
          {"atomic { r?ping, m -> own[m] = !own[m] }"}}},
        {'W',
         {{"top > 0 -> r!pong, own[0]; $Y { own[0] = own[1]; own[1] = own[2]; top-- }", 0, 2},
          {"top > 0 -> r!pong, own[l]; $Y { l = (l + 1) % 3; top-- }"},
          {"top > 0 -> top--; r!pong, own[top]"},
          {"for (round : 1 .. top) { r!pong, own[round - 1] }; r!pong, top"},
          {"r?ping, m -> $Y { round = 0; do :: round < top && own[round] != m -> round++ :: else -> break od; "
           "skip }; if :: round < top -> top--; own[round] = own[top] :: else -> r!pong, 1 fi",
           0, 2},
          {"r!pong, (own[0] $r own[1])"},
          {"top $r $c -> r!pong, own[$i]"},
          {"f.A && top == 2 -> top = 3"}}},
        {'Y', {{""}, {"atomic"}, {"d_step"}}},
        {'Z', {{"(3 * $c + $c)"}, {"(9 + 3 * $c + $c)"}}},
        {'E', {{""}, {"end:", 0, 2}}},
        {'R', {{"", 0, 1}, {"priority 2", priorities}, {"provided (($n $r $c) || f.A)", provisos}}},
        {'f',
         {{"[] ($t || $t)", 0, 3},
          {"<> $t"},
          {"[] <> $t"},
          {"<> [] $t"},
          {"[] ($t -> <> $t)", 0, 2},
          {"$t U $t"},
          {"$t W $t"},
          {"$t V $t"},
          {"[] $t -> <> $t && $t U $t"},
          {"! <> $t || $t"},
          {"([] <> $t) -> ([] <> $t)"},
          {"(<> $t) <-> ([] $t)"}}},
        {'N',
         {{"do :: $t :: $t && $t -> break od"},
          {"do :: true :: $t -> break od; accept: do :: $t od"},
          {"again: do :: $t -> break :: else od; accept: $t; goto again"},
          {"do :: assert($t || $t) od"},
          {"do :: true :: atomic { $t -> assert($t) } od"}}},
    };
    return forms;
}

class ProgramWriter {
public:
    explicit ProgramWriter(Draws& draws) : draws_(draws) {
        for (unsigned topic = 1; topic <= lastTopic; topic *= 2) {
            allowed_ |= draws.chance(topic == buffers || topic == handshakes || topic == atomics ? 45 : 22) ? topic : 0;
        }
        allowed_ |= draws.chance(8) ? errors : 0U;
        allowed_ |= !has(handshakes) && draws.chance(25) ? priorities : 0U;
        allowed_ |= has(labels) && draws.chance(40) ? acceptance : 0U;
    }

    RandomProgram run() {
        write(R"(typedef features { bool A }
features f;
byte k;
mtype = { ping, pong };
typedef Pair { bit x; byte y = 1 }
unsigned g : 2 = $c; bit b; byte y, spawned, a[3]; short s; int z;
Pair pair, pairs[2];
chan q = [2] of { mtype, byte }; chan qs[2] = [1] of { mtype, byte }; chan post = [1] of { chan };
chan mail = [1] of { Pair };
inline swap(one, other) { round = one; one = other; other = round; round = 0 }
)");
        write(has(handshakes) ? "chan r = [0] of { mtype, byte }; chan rs[2] = [0] of { mtype, byte };\n" : "");
        const std::string locals =
            "unsigned l : 2; byte round, top, own[3]; chan via = q; chan box = [1] of { mtype, byte };";
        if (has(handshakes) && draws_.chance(30)) {
            writeServer(locals);
            return {text_, has(errors)};
        }
        for (const char* name : {"P", "Q", "R"}) {
            if (name[0] == 'P' || draws_.chance(name[0] == 'Q' ? 90 : 12)) {
                write(fmt::format("active {}proctype {}() $R {{\n  byte m = $c; chan mine = q; {}\n  ",
                                  draws_.chance(10) ? "[2] " : "", name, locals));
                writeInProcess("$B;\n  last: $a\n}\n");
            }
            allowed_ |= pastFirst;
        }
        if (has(runs)) {
            write("proctype child(byte m; chan mine) {\n  " + locals + "\n  ");
            writeInProcess("here: $s; $s;\n  last: $a\n}\n");
            write(draws_.chance(50) ? "init { atomic { run child($c, $Q); y = run child(k, q) } }\n" : "");
        }
        allowed_ |= has(remotes) && !has(handshakes) ? enabledness : 0U;
        write("ltl one { $f }\nltl two { $f }\nnever { $N }\n");
        return {text_, has(errors), has(acceptance)};
    }

private:
    bool has(unsigned needs) const { return (allowed_ & needs) == needs; }

    /// The client sums up the answers to a few requests, so one wrong answer is likely to change a verdict.
    void writeServer(const std::string& locals) {
        writeInProcess("active proctype P() {\n  byte m; " + locals + R"(
  end: do
  :: $U
  :: $W
  :: $W
  od
}
active proctype Q() {
  byte m, left = 3 + $c;
  end: do
  :: atomic { left > 0 -> left-- }; progress: if :: r!ping, 1 :: r!ping, 2 * f.A :: r?pong, m -> z = (3 * z + m) % 27 fi
  :: left == 0 -> assert(z != $Z + k); z != $Z - k; break
  od
}
ltl one { [] (z != $Z + k) }
ltl two { <> [] (z != $Z + k) }
never { do :: true :: z == $c + k -> break od; do :: z < $Z :: z == $Z -> break od }
)");
    }

    void writeInProcess(std::string_view form) {
        allowed_ |= inProcess;
        write(form);
        allowed_ &= ~inProcess;
    }

    /// `$#` is a fresh number. `$[`, `$(` and `$<` open an atomic sequence, a d_step and the main loop, up to `$]`.
    void write(std::string_view form) {
        const unsigned outside = allowed_;
        for (std::size_t at = 0; at < form.size(); ++at) {
            if (form[at] != '$') {
                text_ += form[at];
            } else if (const char kind = form[++at]; kind == '#') {
                text_ += std::to_string(++labels_);
            } else if (kind == '[' || kind == '(') {
                allowed_ &= ~(unbroken | (kind == '(' ? mayBlock : 0U));
            } else if (kind == '<' || kind == ']') {
                allowed_ = outside | (kind == '<' ? inMainLoop : 0U);
            } else {
                writePhrase(kind);
            }
        }
    }

    void writePhrase(char kind) {
        const unsigned outside = allowed_;
        std::vector<const Form*> choices;
        for (const Form& form : grammar().at(kind)) {
            choices.insert(choices.end(), has(form.needs) ? form.weight : 0, &form);
        }
        const Form& form = *choices[draws_.below(choices.size())];
        for (const unsigned depth : {mayNest, mayCompute}) {
            allowed_ &= (form.needs & depth) != 0 && !draws_.chance(25) ? ~depth : ~0U;
        }
        write(form.text);
        allowed_ = outside;
    }

    Draws& draws_;
    unsigned allowed_ = unbroken | mayBlock | mayNest | mayCompute;
    unsigned labels_ = 0;
    std::string text_;
};

} // namespace

Model RandomProgram::load(const Design& values) const {
    std::vector<std::string> assumptions;
    for (const auto& [name, value] : values) {
        assumptions.push_back(fmt::format("{} == {}", name, value));
    }
    return Model::parse({{"random.pml", text}}, {.assumptions = std::move(assumptions), .decisions = {"k=0..2"}});
}

std::vector<Design> RandomProgram::designs() {
    std::vector<Design> all;
    for (int number = 0; number < 6; ++number) {
        all.push_back({{"A", number % 2}, {"k", number / 2}});
    }
    return all;
}

const std::vector<std::string>& RandomProgram::globals() {
    static const std::vector<std::string> names{"g",    "b",      "y",      "s",          "z",          "a[0]",  "a[1]",
                                                "a[2]", "pair.x", "pair.y", "pairs[0].y", "pairs[1].x", "len(q)"};
    return names;
}

RandomProgram randomProgram(Draws& draws) {
    return ProgramWriter(draws).run();
}

void forEachProgram(std::uint64_t usualCount,
                    const std::function<std::string(const RandomProgram&, std::uint64_t seed)>& test,
                    RandomProgram (*generate)(Draws&)) {
    static const bool shrinks = std::getenv("PARTIALMODEL_UNSHRUNK") == nullptr; // NOLINT(concurrency-mt-unsafe)
    std::size_t failures = 0;
    forEachSeed(usualCount, [&](std::uint64_t seed) {
        const TextTest onText = [&](Draws& draws, std::string& text) {
            const RandomProgram program = generate(draws);
            text = program.text;
            try {
                return test(program, seed);
            } catch (const std::exception& error) {
                return std::string("it throws: ") + error.what();
            }
        };
        Draws draws(seed);
        if (std::string text; shrinks) {
            EXPECT_EQ(smallestFailure(seed, onText), "");
        } else if (const std::string fault = onText(draws, text); !fault.empty()) {
            std::cout << "SEED " << seed << ": " << fault << ", in\n" << text << std::flush;
            ++failures;
        }
    });
    EXPECT_EQ(failures, 0);
}

} // namespace partialmodel::testing
