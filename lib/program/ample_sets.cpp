#include "program/ample_sets.hpp"

#include "program/accesses.hpp"

#include <numeric>

namespace partialmodel::program {

class AmpleSets::Builder {
public:
    Builder(AmpleSets& sets, bool onlyPrivate, const Budget& budget)
        : sets_(sets), program_(sets.program_), terms_(program_.terms), onlyPrivate_(onlyPrivate), budget_(budget),
          accesses_(program_), resourceOf_(program_.cells.size()), channelOf_(program_.cells.size(), none),
          isSeen_(program_.cells.size()) {}

    void run() {
        findResources();
        std::ranges::for_each(program_.propositions, [&](TermId term) { markSeen(term); });
        for (const Command& command : program_.commands) {
            budget_.tick(50 + 20 * command.body.size());
            footprints_.push_back(footprintOf(command));
            tests_.push_back(fixedPartOf(command));
        }
        sets_.threats_.resize(2 * (program_.cells.size() + 3 * program_.channels.size()));
        findKinds();
        for (ProcessId id = 0; id < program_.processes.size(); ++id) {
            addThreats(id);
        }
        for (ProcessId id = 0; id < program_.processes.size(); ++id) {
            std::vector<Candidate>& own = sets_.candidates_.emplace_back();
            for (PlaceId place = 0; place < program_.processes[id].places.size(); ++place) {
                own.push_back(candidateAt(id, place));
            }
            if (std::ranges::any_of(own, &Candidate::isPossible)) {
                sets_.hopeful_.push_back(id);
            }
        }
    }

private:
    using Kind = Command::Kind;

    Resource tailOf(ChannelId channel) const { return program_.cells.size() + 3 * channel; }
    Resource headOf(ChannelId channel) const { return tailOf(channel) + 1; }
    Resource readinessOf(ChannelId channel) const { return tailOf(channel) + 2; }
    static std::uint32_t readersOf(Resource resource) { return 2 * resource; }
    static std::uint32_t writersOf(Resource resource) { return 2 * resource + 1; }

    /// An array with a computed index is one resource.
    void findResources() {
        std::iota(resourceOf_.begin(), resourceOf_.end(), 0);
        const auto join = [&](const Term& term) {
            if (term.kind == Term::Kind::Element) {
                std::fill_n(resourceOf_.begin() + term.cell(), term.size, term.cell());
            }
        };
        for (const Command& command : program_.commands) {
            program_.forEachRead(command, join);
            program_.forEachWrite(command, join);
        }
        for (ChannelId id = 0; id < program_.channels.size(); ++id) {
            const Channel& channel = program_.channels[id];
            std::fill(channelOf_.begin() + channel.length, channelOf_.begin() + channel.field(channel.fields), id);
        }
    }

    /// A test of a place sees only the steps to it and from it.
    void markSeen(TermId id) {
        const Term term = terms_[id];
        if (const Term left = terms_[term.operands[0]];
            term.is(Operation::Equal) && left.kind == Term::Kind::Cell && terms_[term.operands[1]].isConstant() &&
            std::ranges::count(program_.processes, left.cell(), &Process::place) > 0) {
            seenPlaces_.emplace(left.cell(), terms_[term.operands[1]].value);
            return;
        }
        std::fill_n(isSeen_.begin() + term.cell(), term.size, true);
        std::for_each_n(term.operands.begin(), term.arity(), [&](TermId operand) { markSeen(operand); });
    }

    bool isInsideStep(const Command& command) const {
        return program_.processes[command.process].places[command.from].isInsideStep;
    }
    bool isPlainTransfer(const Command& command) const {
        return (command.kind == Kind::Send || command.kind == Kind::Receive) && !command.inspectsChannels &&
               !isInsideStep(command) && !onlyPrivate_;
    }

    Footprint footprintOf(const Command& command) const {
        Footprint footprint;
        const auto add = [&](const Term& term, std::set<Resource>& resources) {
            const ChannelId channel = channelOf_[term.cell()];
            if (program_.cells[term.cell()].role == Cell::Role::Transient ||
                (isPlainTransfer(command) && channel == command.channel)) {
                return;
            }
            resources.insert(channel == none ? resourceOf_[term.cell()] : tailOf(channel));
            resources.insert(channel == none ? resourceOf_[term.cell()] : headOf(channel));
        };
        program_.forEachRead(command, [&](const Term& term) { add(term, footprint.reads); });
        program_.forEachWrite(command, [&](const Term& term) {
            // A process is started only once it is gone, so its own steps are never at stake.
            if (writerOf(program_, command, term.cell()) == command.process ||
                accesses_.users[term.cell()].size() > 1) {
                add(term, footprint.writes);
            }
        });
        footprint.writes.insert(resourceOf_[program_.processes[command.process].place]);
        if (isPlainTransfer(command)) {
            footprint.writes.insert(command.kind == Kind::Send ? tailOf(command.channel) : headOf(command.channel));
        }
        // An atomic sequence is broken, or not, by whether someone is ready to accept.
        if (command.kind == Kind::Offer && isInsideStep(command)) {
            footprint.reads.insert(readinessOf(command.channel));
        }
        return footprint;
    }

    TermId fixedPartOf(const Command& command) {
        std::vector<TermId> conjuncts;
        terms_.listConjuncts(command.guard, conjuncts);
        for (const TermId conjunct : conjuncts) {
            std::set<CellId> read;
            addReads(terms_, conjunct, read);
            const auto isFixed = [&](CellId cell) {
                return program_.cells[cell].owner == command.process && !accesses_.changes[cell];
            };
            if (std::ranges::all_of(read, isFixed)) {
                return conjunct;
            }
        }
        return trueTerm;
    }

    FixedTest testOf(TermId id) const {
        const Term term = terms_[id];
        const Term left = terms_[term.operands[0]];
        const Term right = terms_[term.operands[1]];
        const bool isSimple = term.is(Operation::Equal) && left.kind == Term::Kind::Cell && right.isConstant();
        return {id, isSimple ? left.cell() : none, right.value};
    }

    /// For each kind of process, the kinds that it can start, directly or not, and itself.
    void findKinds() {
        const std::size_t count = std::ranges::max(program_.processes, {}, &Process::kind).kind + 1;
        offspring_.resize(count);
        sets_.starters_.resize(count);
        sets_.isUnbounded_.resize(count);
        std::set<std::pair<std::uint32_t, std::uint32_t>> starts;
        for (const Command& command : program_.commands) {
            if (command.starts != none) {
                starts.emplace(program_.processes[command.process].kind, program_.processes[command.starts].kind);
            }
        }
        for (std::uint32_t kind = 0; kind < count; ++kind) {
            offspring_[kind] = {kind};
            for (std::size_t before = 0; std::exchange(before, offspring_[kind].size()) != offspring_[kind].size();) {
                for (const auto& [parent, child] : starts) {
                    offspring_[kind].insert(offspring_[kind].contains(parent) ? child : kind);
                }
            }
        }
        for (const Fault& fault : program_.faults) {
            if (fault.processKind < count) {
                sets_.isUnbounded_[fault.processKind] = true;
            }
        }
    }

    void addThreats(ProcessId id) {
        const std::size_t places = program_.processes[id].places.size();
        std::vector<std::vector<PlaceId>> before(places);
        std::map<std::tuple<std::uint32_t, TermId, bool>, std::vector<PlaceId>> sites;
        std::map<std::uint32_t, std::vector<PlaceId>> startSites;
        for (PlaceId place = 0; place < places && program_.runs(id); ++place) {
            for (const Command& command : program_.leaving(id, place)) {
                const CommandId number = program_.idOf(command);
                before[command.to].push_back(place);
                for (const Resource resource : footprints_[number].reads) {
                    sites[{readersOf(resource), tests_[number], command.to == absent}].push_back(place);
                }
                for (const Resource resource : footprints_[number].writes) {
                    sites[{writersOf(resource), tests_[number], command.to == absent}].push_back(place);
                }
                for (const std::uint32_t kind : command.starts == none
                                                    ? std::set<std::uint32_t>()
                                                    : offspring_[program_.processes[command.starts].kind]) {
                    startSites[kind].push_back(place);
                }
            }
        }
        const auto reaching = [&](std::vector<PlaceId> pending) {
            budget_.tick(2 * places);
            Places found(places);
            while (!pending.empty()) {
                const PlaceId place = pending.back();
                pending.pop_back();
                if (!found[place]) {
                    found[place] = true;
                    pending.insert(pending.end(), before[place].begin(), before[place].end());
                }
            }
            return found;
        };
        for (const auto& [key, own] : sites) {
            sets_.threats_[std::get<0>(key)].push_back({id, testOf(std::get<1>(key)), std::get<2>(key), reaching(own)});
        }
        for (const auto& [kind, own] : startSites) {
            sets_.starters_[kind].emplace_back(id, reaching(own));
        }
    }

    bool isSeen(const Command& command) const {
        const CellId place = program_.processes[command.process].place;
        bool seen =
            isSeen_[place] || seenPlaces_.contains({place, command.from}) || seenPlaces_.contains({place, command.to});
        program_.forEachWrite(command, [&](const Term& term) {
            const auto first = isSeen_.begin() + term.cell();
            seen = seen || std::find(first, first + term.size, true) != first + term.size;
        });
        return seen;
    }

    /// All that a step can do if it begins with this command.
    Use useOf(const Command& first, bool& closesLoop) const {
        Use use{testOf(tests_[program_.idOf(first)])};
        std::set<std::uint32_t> lists;
        std::set<PlaceId> entered;
        for (std::vector pending{&first}; !pending.empty() && !use.isNeverAmple;) {
            const Command& command = *pending.back();
            pending.pop_back();
            budget_.tick(30);
            use.isNeverAmple = command.kind == Kind::Offer || command.starts != none || isSeen(command) ||
                               (command.kind == Kind::Accept && &command == &first);
            closesLoop = closesLoop || command.closesLoop;
            const Footprint& footprint = footprints_[program_.idOf(command)];
            std::ranges::for_each(footprint.reads, [&](Resource resource) { lists.insert(writersOf(resource)); });
            for (const Resource resource : footprint.writes) {
                lists.insert({readersOf(resource), writersOf(resource)});
            }
            const bool isNew = command.keepsControl && entered.insert(command.to).second;
            for (const Command& next : program_.leaving(command.process, command.to)) {
                if (next.kind == Kind::Accept) {
                    lists.insert(readersOf(readinessOf(next.channel)));
                    use.isNeverAmple = use.isNeverAmple || onlyPrivate_;
                } else if (isNew) {
                    pending.push_back(&next);
                }
            }
        }
        std::ranges::copy_if(lists, std::back_inserter(use.conflicts), [&](std::uint32_t list) {
            return std::ranges::any_of(sets_.threats_[list], [&](const Threat& threat) {
                return threat.process != first.process ||
                       (sets_.isUnbounded_[program_.processes[first.process].kind] && !isOwn(list / 2, first.process));
            });
        });
        use.isNeverAmple = use.isNeverAmple || (onlyPrivate_ && !use.conflicts.empty());
        if (isPlainTransfer(first)) {
            const Channel& channel = program_.channels[first.channel];
            use.length = channel.length;
            use.blockedAt = first.kind == Kind::Send ? static_cast<Integer>(channel.capacity) : 0;
            use.unblockers = writersOf(first.kind == Kind::Send ? headOf(first.channel) : tailOf(first.channel));
        }
        return use;
    }

    bool isOwn(Resource resource, ProcessId process) const {
        return resource < program_.cells.size() && program_.cells[resource].owner == process;
    }

    Candidate candidateAt(ProcessId id, PlaceId place) const {
        Candidate candidate;
        for (const Command& command : program_.leaving(id, place)) {
            const Use& use = candidate.uses.emplace_back(useOf(command, candidate.closesLoop));
            if (use.isNeverAmple && use.test.term == trueTerm) {
                return {};
            }
            candidate.isPossible = candidate.isPossible || (!use.isNeverAmple && !program_.processes[id].isClaim);
        }
        return candidate;
    }

    AmpleSets& sets_;
    const Program& program_;
    const Terms& terms_;
    bool onlyPrivate_;
    const Budget& budget_;
    Accesses accesses_;
    std::vector<Resource> resourceOf_;
    std::vector<ChannelId> channelOf_;
    std::vector<bool> isSeen_;
    std::set<std::pair<CellId, Integer>> seenPlaces_;
    /// By command.
    std::vector<Footprint> footprints_;
    std::vector<TermId> tests_;
    std::vector<std::set<std::uint32_t>> offspring_;
};

AmpleSets::AmpleSets(const Program& program, bool onlyPrivate, const Budget& budget) : program_(program) {
    // Whether a timeout can happen depends on every step.
    if (!onlyPrivate || !program.code->readsTimeout) {
        Builder(*this, onlyPrivate, budget).run();
    }
}

bool AmpleSets::passes(const FixedTest& test, const Machine& machine, const Word* state) const {
    if (test.term == trueTerm || test.cell != none) {
        return test.term == trueTerm || machine.value(state, test.cell) == test.value;
    }
    return program_.terms.evaluate(test.term, [&](CellId cell) { return machine.value(state, cell); }) != 0;
}

bool AmpleSets::canBeStarted(std::uint32_t kind, ProcessId without, const Machine& machine, const Word* state) const {
    return std::ranges::any_of(starters_[kind], [&](const auto& starter) {
        return starter.first != without && starter.second[machine.place(state, starter.first)];
    });
}

bool AmpleSets::isThreatened(std::uint32_t list, ProcessId process, const Machine& machine, const Word* state) const {
    const auto pidOf = [&](ProcessId id) { return machine.value(state, program_.processes[id].pid); };
    for (const Threat& threat : threats_[list]) {
        // A process goes only after all the younger ones.
        if (threat.process != process && threat.from[machine.place(state, threat.process)] &&
            passes(threat.test, machine, state) && (!threat.isDeath || pidOf(threat.process) > pidOf(process))) {
            return true;
        }
        const std::uint32_t kind = program_.processes[threat.process].kind;
        if ((threat.process != process || isUnbounded_[kind]) && canBeStarted(kind, process, machine, state)) {
            return true;
        }
    }
    return false;
}

bool AmpleSets::isAmple(ProcessId process, const Machine& machine, const Word* state) const {
    const Candidate& candidate = candidates_[process][machine.place(state, process)];
    const auto threatens = [&](std::uint32_t list) { return isThreatened(list, process, machine, state); };
    return candidate.isPossible && std::ranges::none_of(candidate.uses, [&](const Use& use) {
               return passes(use.test, machine, state) &&
                      (use.isNeverAmple ||
                       (use.length != none && machine.value(state, use.length) == use.blockedAt &&
                        threatens(use.unblockers)) ||
                       std::ranges::any_of(use.conflicts, threatens));
           });
}

ProcessId AmpleSets::expand(Machine& machine, const Word* state, DesignSet designs,
                            std::span<const model::Successor>& successors, bool avoidsLoopsWithChoice) const {
    for (const ProcessId id : hopeful_) {
        const Candidate& candidate = candidates_[id][machine.place(state, id)];
        if (candidate.isPossible && !(avoidsLoopsWithChoice && candidate.closesLoop && candidate.uses.size() > 1) &&
            isAmple(id, machine, state)) {
            successors = machine.expand(state, designs, id);
            if (machine.goesOnIn(designs)) {
                return id;
            }
        }
    }
    return none;
}

} // namespace partialmodel::program
