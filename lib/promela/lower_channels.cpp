// An operation on a channel becomes one command for each channel that its variable can hold.

#include "promela/lowering.hpp"

#include <fmt/format.h>

#include <numeric>

namespace partialmodel::promela {

using program::falseTerm;
using program::TermId;
using program::trueTerm;

std::vector<Lowering::Candidate> Lowering::candidates(const Expression& channel) {
    if (!channel.variable->isChannel) {
        fail(channel.where, fmt::format("'{}' is not a channel", channel.variable->name));
    }
    const Target target = scalar(channel, current_);
    const bool isFixed = target.variable->capacity && !target.variable->isWritten;
    std::vector<program::ChannelId> possible =
        isFixed ? std::vector<program::ChannelId>(target.storage->count) : passedChannels_;
    std::iota(possible.begin(), isFixed ? possible.end() : possible.begin(), target.storage->firstChannel);
    const TermId named = read(target);
    std::vector<Candidate> found;
    std::vector<TermId> ways;
    for (const program::ChannelId id : possible) {
        if (const TermId isNamed = terms_.equal(named, terms_.constant(static_cast<Integer>(id + 1)));
            isNamed != falseTerm) {
            found.push_back({id, isNamed});
            ways.push_back(isNamed);
        }
    }
    budget_.tick(4 * possible.size());
    if (!isFixed) {
        const bool areAdjacent = !possible.empty() && possible.back() - possible.front() + 1 == possible.size();
        require(areAdjacent ? terms_.apply(model::Operation::Below,
                                           terms_.plus(named, -static_cast<Integer>(possible.front() + 1)),
                                           terms_.constant(static_cast<Integer>(possible.size())))
                            : terms_.any(ways),
                fault(fmt::format("{} holds no channel", target.variable->name), channel.where));
    }
    return found;
}

std::vector<Lowering::Pattern> Lowering::patterns(std::span<const Expression> expressions) {
    std::vector<Pattern> list;
    for (const Expression& expression : expressions) {
        if (!expression.isReference()) {
            list.push_back({expression.operands.empty() ? std::nullopt : std::optional(value(expression.operands[0]))});
            continue;
        }
        std::vector<program::Statement> outer = std::exchange(checks_, {});
        std::vector<Target> scalars;
        flatten(resolve(expression, current_), scalars);
        for (const Target& target : scalars) {
            list.push_back({std::nullopt, cellOf(target), std::exchange(checks_, {})});
        }
        checks_ = std::move(outer);
    }
    return list;
}

TermId Lowering::matches(const program::Channel& channel, std::uint32_t slot, const std::vector<Pattern>& pattern) {
    std::vector<TermId> tests;
    if (channel.capacity > 0) {
        tests.push_back(terms_.less(terms_.constant(static_cast<Integer>(slot)), terms_.cell(channel.length)));
    }
    for (std::uint32_t index = 0; index < std::min<std::size_t>(pattern.size(), channel.fields); ++index) {
        if (pattern[index].required) {
            tests.push_back(terms_.equal(terms_.cell(channel.field(index) + slot), *pattern[index].required));
        }
    }
    return terms_.all(tests);
}

std::vector<TermId> Lowering::matchesBySlot(const program::Channel& channel, const std::vector<Pattern>& pattern,
                                            bool anySlot) {
    std::vector<TermId> tests;
    for (std::uint32_t slot = 0; slot < (anySlot ? channel.slots() : 1); ++slot) {
        budget_.tick(10);
        tests.push_back(matches(channel, slot, pattern));
    }
    return tests;
}

/// The position of the first test that holds, counted from `first`.
TermId Lowering::firstTrue(std::span<const TermId> tests, Integer first, TermId otherwise) {
    if (tests.size() == 1) {
        return terms_.choose(tests[0], terms_.constant(first), otherwise);
    }
    const std::size_t half = tests.size() / 2;
    const TermId early = firstTrue(tests.first(half), first, otherwise);
    return terms_.choose(terms_.any(tests.first(half)), early,
                         firstTrue(tests.subspan(half), first + static_cast<Integer>(half), otherwise));
}

TermId Lowering::channelTest(const Expression& expression) {
    hasInspected_ = true;
    const std::vector<Candidate> possible = candidates(expression.operands[0]);
    const std::vector<Pattern> pattern = patterns(std::span(expression.operands).subspan(1));
    std::vector<TermId> parts;
    for (const auto [id, isNamed] : possible) {
        const program::Channel& channel = program.channels[id];
        const TermId length = terms_.cell(channel.length);
        if (expression.kind == Expression::Kind::Poll && channel.capacity == 0) {
            require(terms_.negation(isNamed), fault("a rendezvous channel cannot be polled", expression.where));
        } else if (expression.kind == Expression::Kind::Poll) {
            parts.push_back(terms_.both(isNamed, terms_.any(matchesBySlot(channel, pattern, expression.value != 0))));
        } else if (expression.word.ends_with("full")) {
            parts.push_back(
                terms_.both(isNamed, terms_.equal(length, terms_.constant(static_cast<Integer>(channel.slots())))));
        } else {
            parts.push_back(terms_.choose(isNamed, length, falseTerm));
        }
    }
    for (std::size_t index = 0; expression.word == "len" && index + 1 < parts.size(); index += 2) {
        parts.push_back(terms_.apply(model::Operation::BitOr, parts[index], parts[index + 1]));
    }
    const TermId result = expression.word == "len" && !parts.empty() ? parts.back() : terms_.any(parts);
    return expression.word == "empty" || expression.word == "nfull" ? terms_.negation(result) : result;
}

void Lowering::send(Command& command, const Step& step, const std::vector<TermId>& message) {
    const program::Channel& channel = program.channels[command.channel];
    const TermId length = terms_.cell(channel.length);
    command.kind = channel.capacity == 0 ? Command::Kind::Offer : Command::Kind::Send;
    command.message = message;
    TermId position = channel.capacity == 0 ? falseTerm : length;
    if (step.isDoubled && channel.capacity > 0) {
        // The message goes before the first that is greater.
        std::vector<TermId> isGreater;
        for (std::uint32_t slot = 0; slot < channel.capacity; ++slot) {
            TermId greater = falseTerm;
            for (std::uint32_t index = channel.fields; index-- > 0;) {
                const TermId there = terms_.cell(channel.field(index) + slot);
                greater = terms_.either(terms_.less(message[index], there),
                                        terms_.both(terms_.equal(there, message[index]), greater));
            }
            isGreater.push_back(terms_.both(matches(channel, slot, {}), greater));
        }
        position = terms_.cell(position_);
        command.body.push_back({position, firstTrue(isGreater, 0, length)});
        for (std::uint32_t index = channel.fields * channel.capacity; index-- > 0;) {
            const CellId cell = channel.field(0) + index;
            const TermId moves = terms_.less(position, terms_.constant(static_cast<Integer>(index % channel.capacity)));
            command.body.push_back({terms_.cell(cell), terms_.choose(index % channel.capacity > 0 ? moves : falseTerm,
                                                                     terms_.cell(cell - 1), terms_.cell(cell))});
        }
    }
    for (std::uint32_t index = 0; index < channel.fields; ++index) {
        command.body.push_back(
            {terms_.element(channel.field(index), channel.slots(), channel.capacity == 1 ? falseTerm : position),
             message[index]});
    }
    if (channel.capacity > 0) {
        command.body.push_back({length, terms_.plus(length, 1)});
    }
}

void Lowering::receive(Command& command, const Step& step, const std::vector<Pattern>& pattern) {
    const program::Channel& channel = program.channels[command.channel];
    const bool searches = step.isDoubled && channel.capacity > 1;
    const TermId found = searches ? firstTrue(matchesBySlot(channel, pattern, true), 0, falseTerm) : falseTerm;
    const TermId position = searches ? terms_.cell(position_) : falseTerm;
    if (searches) {
        command.body.push_back({position, found});
    }
    for (std::uint32_t index = 0; index < channel.fields; ++index) {
        command.message.push_back(terms_.element(channel.field(index), channel.slots(), found));
        std::ranges::copy(pattern[index].checks, std::back_inserter(command.body));
        command.body.push_back(
            {pattern[index].target, terms_.element(channel.field(index), channel.slots(), position)});
    }
    if (step.isCopy || channel.capacity == 0) {
        return;
    }
    // The later messages move up, and the last slots are cleared, so that they tell no states apart.
    command.body.push_back({terms_.cell(channel.length), terms_.plus(terms_.cell(channel.length), -1)});
    for (std::uint32_t index = 0; index < channel.fields * channel.capacity; ++index) {
        const CellId cell = channel.field(0) + index;
        const TermId stays = terms_.less(terms_.constant(static_cast<Integer>(index % channel.capacity)), position);
        if ((index + 1) % channel.capacity != 0) {
            command.body.push_back({terms_.cell(cell), terms_.choose(stays, terms_.cell(cell), terms_.cell(cell + 1))});
        }
    }
    for (std::uint32_t index = 1; index <= channel.fields; ++index) {
        command.body.push_back({terms_.cell(channel.field(index) - 1), falseTerm});
    }
}

void Lowering::lowerTransfer(const Flow::Option& option, const Command& blank, Commands& commands) {
    const Step& step = *option.step;
    const bool sends = step.kind == Step::Kind::Send;
    const std::span<const Expression> given = std::span(step.operands).subspan(1);
    const std::vector<Candidate> possible = candidates(step.operands[0]);
    const std::vector<Pattern> pattern = sends ? std::vector<Pattern>() : patterns(given);
    const TermId isSafe = takeChecks(blank, commands);
    const std::vector<TermId> message = sends ? values(given) : std::vector<TermId>();
    const std::vector<program::Statement> messageChecks = std::exchange(checks_, {});
    const std::size_t fields = sends ? message.size() : pattern.size();
    for (const auto [id, isNamed] : possible) {
        const program::Channel& channel = program.channels[id];
        const auto failure = [&](std::string text) {
            return std::vector{program::Statement{falseTerm, falseTerm, fault(std::move(text), step.where)}};
        };
        Command command = blank;
        command.guard = terms_.both(isNamed, isSafe);
        if (const ProcessId owner = program.cells[channel.length].owner;
            owner != program::none && owner != current_ && population_.hasDeaths) {
            const TermId exists = terms_.cell(instances_[owner].exists);
            commands.push_back(failing(blank, terms_.both(command.guard, terms_.negation(exists)),
                                       failure("the channel has gone with the process that declared it")));
            command.guard = terms_.both(command.guard, exists);
        }
        if (channel.capacity == 0 && (step.isCopy || (sends && option.isInDStep))) {
            commands.push_back(failing(blank, command.guard,
                                       failure(sends ? "a d_step cannot send on a rendezvous channel"
                                                     : "a rendezvous channel cannot be polled")));
            continue;
        }
        const TermId hasRoom =
            terms_.less(terms_.cell(channel.length), terms_.constant(static_cast<Integer>(channel.slots())));
        command.guard =
            terms_.both(command.guard, sends ? hasRoom : terms_.any(matchesBySlot(channel, pattern, step.isDoubled)));
        command.channel = id;
        command.kind = channel.capacity == 0 ? Command::Kind::Accept : Command::Kind::Receive;
        command.inspectsChannels = step.isDoubled || step.isCopy;
        if (fields != channel.fields) {
            command.body = failure(
                fmt::format("this has {} fields, but a message on {} has {}", fields, channel.name, channel.fields));
            command =
                command.kind == Command::Kind::Accept && !sends ? command : failing(blank, command.guard, command.body);
        } else if (!sends) {
            receive(command, step, pattern);
        } else {
            // An offer cannot fail, so its checks are a command of their own.
            const TermId ready = command.guard;
            command.body = channel.capacity > 0 ? messageChecks : command.body;
            checks_ = channel.capacity > 0 ? checks_ : messageChecks;
            Command only = blank;
            only.guard = ready;
            command.guard = terms_.both(ready, takeChecks(only, commands));
            send(command, step, message);
        }
        size_ += command.body.size();
        commands.push_back(std::move(command));
        if (size_ > maxProgramSize) {
            fail(step.where, fmt::format("the program has more than the limit of {} operations", maxProgramSize));
        }
    }
}

/// That another process is ready to accept an offer.
TermId Lowering::hasPartner(const Command& offer) {
    return later([this, id = offer.channel, sender = offer.process, message = offer.message] {
        const program::Channel& channel = program.channels[id];
        program::Rewriter withMessage(terms_, [&](TermId term) {
            const CellId index = terms_[term].cell() - channel.field(0);
            const bool isField = terms_[term].kind == program::Term::Kind::Cell && index < channel.fields;
            return isField ? terms_.wrapped(message[index], program.cells[channel.field(index)].type) : term;
        });
        std::vector<TermId> ways;
        for (const std::size_t index : acceptances_[id]) {
            budget_.tick(20);
            if (const Command& other = program.commands[index]; other.process != sender) {
                const TermId isThere =
                    terms_.holds(program.processes[other.process].place, static_cast<Integer>(other.from));
                ways.push_back(terms_.both(isThere, withMessage(other.guard)));
            }
        }
        return terms_.any(ways);
    });
}

} // namespace partialmodel::promela
