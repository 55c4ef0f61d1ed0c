#include "promela/parser.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace partialmodel::promela {
namespace {

using StepKind = Step::Kind;

Expression numberAt(Location where, Integer value) {
    return {.where = where, .value = value};
}

Step assignment(const Expression& target, const Expression& value, std::string text) {
    return {StepKind::Assign, target.where, std::move(text), {target, value}};
}

} // namespace

Parser::Sequence Parser::sequence() {
    const Nested nested(*this);
    const auto atEnd = [&] {
        return sees("}") || sees("::") || sees("fi") || sees("od") || (sees("dg") && find("dg") == nullptr) ||
               peek().kind == Token::Kind::End;
    };
    Sequence steps;
    while (true) {
        while (accept(";") || accept("->")) {
        }
        if (atEnd()) {
            return steps;
        }
        const Cursor start = cursor_;
        const std::size_t scopes = scopes_.size();
        try {
            step(steps);
            const std::string& last = (*cursor_.tokens)[cursor_.at - 1].text;
            if (!atEnd() && !sees(";") && !sees("->") && !peek().startsLine && last != "}" && last != "else" &&
                last != "fi" && last != "od" && last != "dg" &&
                (steps.empty() || steps.back().kind != StepKind::Block)) {
                failExpecting("';' or '->'");
            }
        } catch (const Skip&) {
            if (peek().kind == Token::Kind::End) {
                throw;
            }
            scopes_.resize(scopes);
            while (cursor_.at == start.at || (!atEnd() && !sees(";") && !peek().startsLine)) {
                take();
            }
            cursor_.brackets = 0;
        }
    }
}

Parser::Sequence Parser::braces() {
    expect("{");
    isPastDeclarations_ = true;
    scopes_.emplace_back();
    const std::uint32_t outer = std::exchange(block_, process_->enclosing.size());
    process_->enclosing.push_back(outer);
    Sequence steps = sequence();
    block_ = outer;
    scopes_.pop_back();
    expect("}");
    return steps;
}

void Parser::step(Sequence& steps) {
    std::vector<Label> labels;
    while (peek().kind == Token::Kind::Word && sees(":", 1) && !sees("mtype") &&
           !proctypeNames_.contains(peek().text)) {
        labels.push_back({peek().text, block_, peek().where});
        cursor_.at += 2;
    }
    const std::size_t first = steps.size();
    if (accept("xr") || accept("xs")) {
        do {
            channelReference();
        } while (accept(","));
    } else if (startsDeclaration()) {
        localDeclaration(steps);
    } else if (labels.empty() || !(sees("}") || sees(";") || sees("::") || sees("fi") || sees("od"))) {
        isPastDeclarations_ = true;
        statement(steps);
    }
    if (steps.size() == first && !labels.empty()) {
        steps.push_back({StepKind::Print, labels[0].where, "skip"});
    }
    while (steps.size() > first && sees("unless")) {
        const Nested nested(*this);
        Step guarded{StepKind::Unless, take().where};
        guarded.sequences.resize(2);
        std::move(steps.begin() + static_cast<std::ptrdiff_t>(first), steps.end(),
                  std::back_inserter(guarded.sequences[0]));
        steps.resize(first);
        step(guarded.sequences[1]);
        steps.push_back(std::move(guarded));
    }
    if (!labels.empty()) {
        steps[first].labels = std::move(labels);
    }
}

/// As in SPIN, a late declaration assigns to a scalar each time it is passed, and to the first element of an array.
void Parser::localDeclaration(Sequence& steps) {
    const std::size_t first = cursor_.at;
    const Variable base = baseType();
    do {
        Variable& variable = declarator(base);
        declare(variable);
        if (!isPastDeclarations_ || variable.capacity) {
            continue;
        }
        Expression target{.kind = Expression::Kind::Name, .where = variable.where, .variable = &variable};
        if (variable.record != nullptr) {
            steps.push_back({StepKind::Print, variable.where, textSince(first)});
            continue;
        }
        const Expression value = variable.initial.empty() ? numberAt(variable.where, 0) : variable.initial[0];
        if (variable.length > 1 && variable.initial.size() == 1 &&
            (value.kind != Expression::Kind::Number || value.value != 0)) {
            tree_.surprises.emplace(variable.where, fmt::format("as in SPIN, only {}[0] gets this value, since the "
                                                                "declaration is not at the start of its process",
                                                                variable.name));
        }
        if (variable.initial.size() == 1) {
            variable.initial.clear();
        }
        if (variable.length > 0) {
            target = {.kind = Expression::Kind::Index,
                      .where = variable.where,
                      .operands = {target, numberAt(variable.where, 0)},
                      .variable = &variable};
        }
        variable.isWritten = true;
        steps.push_back(assignment(target, value, textSince(first)));
    } while (accept(","));
}

void Parser::statement(Sequence& steps) {
    refuseEmbeddedCode();
    const std::size_t first = cursor_.at;
    const Location where = peek().where;
    const bool isGuarded = sees("gd") && sees("::", 1);
    if (sees("for")) {
        forLoop(steps);
    } else if (sees("select")) {
        select(steps);
    } else if (sees("if") || sees("do") || isGuarded) {
        steps.push_back(options(sees("do") ? StepKind::Do : StepKind::If, isGuarded ? "dg" : sees("do") ? "od" : "fi"));
    } else if (sees("atomic") || sees("d_step") || sees("{")) {
        Step block{accept("atomic") ? StepKind::Atomic : accept("d_step") ? StepKind::DStep : StepKind::Block, where};
        block.sequences.push_back(braces());
        steps.push_back(std::move(block));
    } else if (inlines_.contains(peek().text) && sees("(", 1)) {
        steps.push_back(inlineCall(nullptr));
    } else {
        Step& made = steps.emplace_back(simpleStatement());
        made.where = where;
        made.text = textSince(first);
    }
}

Step Parser::options(Step::Kind kind, std::string_view closer) {
    Step made{kind, take().where};
    if (!sees("::")) {
        failExpecting("'::'");
    }
    while (sees("::")) {
        const Location where = take().where;
        const std::size_t errors = errors_.size();
        if (made.sequences.emplace_back(sequence()).empty() && errors_.size() == errors) {
            complain(where, "an option needs a statement");
        }
    }
    expect(closer);
    const auto isOrdinary = [](const Sequence& option) { return option.empty() || option[0].kind != StepKind::Else; };
    if (const auto others = std::ranges::stable_partition(made.sequences, isOrdinary); others.size() > 1) {
        complain(others[1][0].where, "there is an 'else' already");
    }
    return made;
}

Step Parser::simpleStatement() {
    Step made;
    if (accept("else") || accept("break")) {
        made.kind = (*cursor_.tokens)[cursor_.at - 1].text == "else" ? StepKind::Else : StepKind::Break;
    } else if (accept("goto")) {
        made.kind = StepKind::Goto;
        made.target = {"", block_, peek().where};
        made.target.name = expectName().text;
    } else if (accept("assert")) {
        made.operands.push_back(expression());
        made.kind = made.operands[0].kind == Expression::Kind::Run ? StepKind::Test : StepKind::Assert;
    } else if (sees("printf") || sees("printm") || sees("set_priority")) {
        made.kind = sees("set_priority") ? StepKind::SetPriority : StepKind::Print;
        const Token& word = take();
        expect("(");
        if (word.text == "printf" && take().kind != Token::Kind::String) {
            fail(word.where, "printf needs a text in quotes first");
        }
        made.operands = word.text != "printf" || accept(",") ? arguments() : std::vector<Expression>();
        expect(")");
        if (made.kind == StepKind::SetPriority && (tree_.uses.insert("priority"), made.operands.size() != 2)) {
            fail(word.where, "set_priority needs a process's number and a priority");
        }
    } else if (sees("_") && sees("=", 1)) {
        cursor_.at += 2;
        made.operands.push_back(expression());
        made.kind = made.operands[0].kind == Expression::Kind::Run ? StepKind::Test : StepKind::Print;
    } else if (cursor_.result != nullptr && accept("return")) {
        return assignment(*cursor_.result, expression(), "");
    } else {
        Expression first = expression();
        if (sees("?") || sees("??") || ((sees("!") || sees("!!")) && !lineEnds())) {
            return transfer(std::move(first));
        }
        if (!sees("=") && !sees("++") && !sees("--")) {
            return {.kind = StepKind::Test, .operands = {std::move(first)}};
        }
        if (!first.isReference() && first.word != "_priority") {
            fail(first.where, "only a variable can be assigned to");
        }
        if (first.isReference()) {
            mark(*first.variable, &Variable::isWritten);
        }
        if (const std::string& word = take().text; word != "=") {
            return assignment(
                first,
                applied(model::Operation::Add, {first, numberAt(first.where, word == "++" ? 1 : -1)}, first.where), "");
        }
        if (inlines_.contains(peek().text) && sees("(", 1)) {
            return inlineCall(&first);
        }
        made = assignment(first, expression(), "");
        if (made.operands[1].kind == Expression::Kind::Run) {
            tree_.uses.insert("pid");
        }
    }
    return made;
}

Step Parser::transfer(Expression channel) {
    if (!channel.isReference() || !channel.variable->isChannel) {
        fail(channel.where, fmt::format("only a channel can stand before '{}'", peek().text));
    }
    const std::string& word = take().text;
    Step made{.kind = word[0] == '!' ? StepKind::Send : StepKind::Receive,
              .operands = {std::move(channel)},
              .isDoubled = word.size() == 2};
    if (made.kind == StepKind::Receive) {
        made.isCopy = accept("<");
        patterns(made.operands);
        if (made.isCopy) {
            expect(">");
        }
        return made;
    }
    std::ranges::move(arguments(), std::back_inserter(made.operands));
    if (!lineEnds() && accept("(")) {
        std::ranges::move(arguments(), std::back_inserter(made.operands));
        expect(")");
    }
    return made;
}

/// As in SPIN, each argument takes the place of its parameter as it is written, without brackets.
Step Parser::inlineCall(const Expression* result) {
    const Token& name = take();
    const Inline& called = inlines_.at(name.text);
    const unsigned outside = cursor_.brackets;
    take();
    std::vector<Tokens> given(sees(")") ? 0 : 1);
    while (!sees(")") || cursor_.brackets > outside + 1) {
        if (peek().kind == Token::Kind::End) {
            failExpecting("')'");
        }
        cursor_.brackets == outside + 1 && accept(",") ? void(given.emplace_back()) : given.back().push_back(take());
    }
    take();
    if (given.size() != called.parameters.size() || expanding_.contains(name.text)) {
        fail(name.where, expanding_.contains(name.text) ? fmt::format("the inline {} calls itself", name.text)
                                                        : fmt::format("{} needs {} arguments, not {}", name.text,
                                                                      called.parameters.size(), given.size()));
    }
    Tokens tokens;
    for (const Token& token : called.body) {
        const std::size_t index = std::ranges::find(called.parameters, token.text) - called.parameters.begin();
        const std::size_t first = tokens.size();
        for (const Token& part : index < given.size() ? std::span<const Token>(given[index]) : std::span(&token, 1)) {
            const bool isFirst = tokens.size() == first;
            tokens.push_back({part.kind, part.text, part.value, token.where, isFirst && token.startsLine,
                              isFirst ? token.followsSpace : part.followsSpace});
        }
        expandedTokens_ += tokens.size() - first;
        if (expandedTokens_ > maxTokens) {
            sources_.fail(name.where,
                          fmt::format("with its inlines, the program has more than the limit of {} tokens", maxTokens));
        }
    }
    const Cursor outer = std::exchange(cursor_, {.tokens = &tokens, .result = result, .isInInline = true});
    expanding_.insert(name.text);
    Step block{StepKind::Block, name.where};
    try {
        block.sequences.push_back(braces());
    } catch (const Skip&) {
        block.sequences.emplace_back();
    }
    expanding_.erase(name.text);
    cursor_ = outer;
    return block;
}

void Parser::forLoop(Sequence& steps) {
    const Location where = take().where;
    expect("(");
    const std::size_t first = cursor_.at;
    const Expression named = reference();
    std::string name = textSince(first);
    mark(*named.variable, &Variable::isWritten);
    Expression counter = named;
    Expression low = numberAt(where, 0);
    Expression high;
    Sequence round(1);
    if (accept(":")) {
        low = expression();
        expect("..");
        high = expression();
    } else if (expect("in"); named.variable->record == nullptr) {
        const Expression array = reference();
        if (array.variable->length == 0) {
            fail(array.where, fmt::format("'{}' is not an array", array.variable->name));
        }
        high = numberAt(where, static_cast<Integer>(array.variable->length) - 1);
    } else {
        // Each message is taken, and put back at the end.
        const Expression channel = channelReference();
        mark(*named.variable, &Variable::isPassed);
        counter.kind = Expression::Kind::Name;
        counter.operands.clear();
        counter.variable =
            &tree_.variables.emplace_back(Variable{.name = "(messages seen)", .where = where, .type = {16}});
        process_->locals.push_back(counter.variable);
        const Expression length{
            .kind = Expression::Kind::Builtin, .where = where, .operands = {channel}, .word = "len"};
        high = applied(model::Operation::Add, {length, numberAt(where, -1)}, where);
        round.push_back({StepKind::Receive, where, channel.variable->name + '?' + name, {channel, named}});
        round.push_back({StepKind::Send, where, channel.variable->name + '!' + name, {channel, named}});
        name = counter.variable->name;
    }
    const std::string head = "for (" + textSince(first) + ")";
    expect(")");
    accept(";");
    round[0] = {StepKind::Test,
                where,
                head + ": once more",
                {applied(model::Operation::Not, {applied(model::Operation::Less, {high, counter}, where)}, where)}};
    std::ranges::move(braces(), std::back_inserter(round));
    round.push_back(
        assignment(counter, applied(model::Operation::Add, {counter, numberAt(where, 1)}, where), name + "++"));
    steps.push_back(assignment(counter, low, head));
    Step& loop = steps.emplace_back(Step{StepKind::Do, where});
    loop.sequences.push_back(std::move(round));
    loop.sequences.push_back({{StepKind::Else, where, head + ": done"}, {StepKind::Break, where, "break"}});
}

/// As in SPIN, a short range of plain numbers is one choice. Otherwise the variable counts up, and may stop.
void Parser::select(Sequence& steps) {
    constexpr Integer longestChoice = 32;
    const Location where = take().where;
    expect("(");
    const std::size_t first = cursor_.at;
    const bool isPlain = !cursor_.isInInline && peek().text.find('_') == std::string::npos && sees(":", 1) &&
                         peek(2).kind == Token::Kind::Number && peek(4).kind == Token::Kind::Number && sees(")", 5);
    const Expression chosen = reference();
    const std::string name = textSince(first);
    mark(*chosen.variable, &Variable::isWritten);
    expect(":");
    const Expression low = expression();
    expect("..");
    const Expression high = expression();
    const std::string head = "select (" + textSince(first) + ")";
    expect(")");
    if (isPlain && low.value > high.value) {
        fail(where, "this range is empty");
    }
    if (isPlain && std::int64_t{high.value} - low.value <= longestChoice) {
        Step& choice = steps.emplace_back(Step{StepKind::If, where});
        for (Integer offset = 0; offset <= high.value - low.value; ++offset) {
            choice.sequences.push_back({assignment(chosen, numberAt(where, low.value + offset),
                                                   fmt::format("{} = {}", name, low.value + offset))});
        }
        return;
    }
    steps.push_back(assignment(chosen, low, head));
    Step& loop = steps.emplace_back(Step{StepKind::Do, where});
    loop.sequences.push_back({{StepKind::Break, where, head + ": done"}});
    loop.sequences.push_back(
        {{StepKind::Test, where, head + ": higher", {applied(model::Operation::Less, {chosen, high}, where)}},
         assignment(chosen, applied(model::Operation::Add, {chosen, numberAt(where, 1)}, where), name + "++")});
}

} // namespace partialmodel::promela
