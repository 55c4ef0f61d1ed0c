#include "model/program/machine.hpp"

#include "support/tuning.hpp"

namespace partialmodel::program {

inline bool Machine::isEnabled(const Entry& entry, Word* frame) const {
    const Code::Pattern& quick = entry.code.quickTest;
    FaultId unused = none;
    return (frame[quick.word] & quick.mask) == quick.bits &&
           (entry.code.guard == Code::nothing || code_.run(entry.code.guard, frame, unused) != 0);
}

/// Most states have a few words, for which a call to the library costs more than the copy.
inline void Machine::copy(const Word* from, Word* to, std::size_t count) const {
    if (count <= 2) {
        to[0] = from[0];
        to[count - 1] = from[count - 1];
    } else {
        std::copy_n(from, count, to);
    }
}

/// The next successor is built in its own place, with the rest of its frame behind it.
inline Word* Machine::nextTarget() {
    const std::size_t offset = successors_.size() * words_;
    if (targets_.size() < offset + code_.frameWords) {
        targets_.resize(2 * (offset + code_.frameWords));
    }
    return targets_.data() + offset;
}

inline void Machine::emit(const Path& path, FaultId fault) {
    if (script_ && path.length != script_->size() && path.process != program_.claim) {
        return;
    }
    if (!tables.empty() && fault == none) {
        canonicalise(targets_.data() + successors_.size() * words_);
    }
    successors_.push_back({path.action, path.designs, fault == none ? std::nullopt : std::optional(path.process)});
    endings_.push_back({path.link, path.length, fault});
}

std::span<const model::Successor> Machine::follow(const Word* state, DesignSet designs,
                                                  std::span<const model::Move> moves) {
    script_ = moves;
    try {
        expand(state, designs);
    } catch (const Interrupted&) {
        script_.reset();
        throw;
    }
    script_.reset();
    return successors_;
}

std::span<const model::Successor> Machine::expand(const Word* state, DesignSet designs, ProcessId only) {
    successors_.clear();
    endings_.clear();
    links_.clear();
    pending_.clear();
    if (!seenDesigns_.empty()) {
        seenIndex_ = {};
        seenStates_.clear();
        seenDesigns_.clear();
    }
    origin_ = state;
    copy(state, source_.data(), words_);
    code_.fields[program_.timeout].write(source_.data(), 0);
    if (const Field& started = code_.fields[program_.hasStarted]; started.mask != 0 && started.read(state) == 0) {
        copy(state, nextTarget(), words_);
        started.write(nextTarget(), 1);
        emit({.designs = moving_ = designs, .action = program_.startAction(), .process = 0});
    } else if (only != none) {
        moving_ = advance(source_.data(), only, {designs});
        finishAtomicSequences();
    } else if (program_.claim != none) {
        expandWithClaim(designs);
    } else {
        moving_ = expandSystem({designs});
    }
    const std::size_t work = 2 + movers_.size() / 2 + 4 * links_.size();
    work_ += work;
    budget_.tick(work);
    return successors_;
}

void Machine::expandWithClaim(DesignSet designs) {
    moving_ = advance(source_.data(), program_.claim, {designs});
    finishAtomicSequences();
    afterClaim_.clear();
    for (std::size_t index = 0; index < successors_.size(); ++index) {
        afterClaim_.emplace_back(Path{successors_[index].designs, endings_[index].link, endings_[index].length}, index);
    }
    claimStates_.assign(target(0), target(successors_.size()));
    successors_.clear();
    endings_.clear();
    for (auto [path, index] : afterClaim_) {
        copy(&claimStates_[index * words_], source_.data(), words_);
        const bool claimIsOver = program_.leaving(program_.claim, place(source_.data(), program_.claim)).empty();
        path.designs = claimIsOver ? path.designs : minus(path.designs, expandSystem(path));
        if (path.designs != logic::noDesigns) {
            copy(source_.data(), nextTarget(), words_);
            emit({path.designs, path.link, path.length, program_.idleAction()});
        }
    }
}

DesignSet Machine::expandSystem(const Path& path) {
    DesignSet moved = logic::noDesigns;
    for (const ProcessId id : movers_) {
        moved = either(moved, advance(source_.data(), id, path));
    }
    Path late = path;
    late.designs = code_.readsTimeout ? minus(path.designs, moved) : logic::noDesigns;
    if (late.designs != logic::noDesigns) {
        code_.fields[program_.timeout].write(source_.data(), 1);
        for (const ProcessId id : movers_) {
            moved = either(moved, advance(source_.data(), id, late));
        }
        code_.fields[program_.timeout].write(source_.data(), 0);
    }
    finishAtomicSequences();
    return moved;
}

/// Takes each enabled command of a process, and returns the designs that have one.
inline DesignSet Machine::advance(Word* frame, ProcessId process, const Path& path) {
    const ProcessTable& table = processes_[process];
    const std::uint32_t* row = &table.first[2 * static_cast<std::size_t>(table.place.read(frame))];
    DesignSet moved = logic::noDesigns;
    for (const Entry& entry : std::span(entries_.data() + row[0], entries_.data() + row[1])) {
        if (!isEnabled(entry, frame)) {
            continue;
        }
        Path next = path;
        next.designs = both(path.designs, entry.designs);
        if (next.designs == logic::noDesigns) {
            continue;
        }
        if (entry.channel != none) {
            moved = either(moved, handshake(entry, frame, process, next));
        } else {
            moved = either(moved, next.designs);
            take(entry, frame, process, next);
        }
    }
    return moved;
}

DesignSet Machine::handshake(const Entry& offer, const Word* frame, ProcessId sender, Path path) {
    DesignSet moved = logic::noDesigns;
    std::optional<bool> isWanted;
    for (const ProcessId receiver : acceptors_[offer.channel]) {
        const std::uint32_t* row = &processes_[receiver].first[2 * std::size_t{place(frame, receiver)} + 1];
        for (const Entry& entry : std::span(entries_.data() + row[0], entries_.data() + row[1])) {
            if (entry.channel != offer.channel || receiver == sender) {
                continue;
            }
            if (!isWanted) {
                copy(frame, offered_.data(), code_.wordsWithTransients);
                path.process = sender;
                isWanted = perform(offer, offered_.data(), path);
            }
            Path next = path;
            next.designs = isEnabled(entry, offered_.data()) ? both(path.designs, entry.designs) : logic::noDesigns;
            if (next.designs != logic::noDesigns) {
                moved = either(moved, next.designs);
                if (*isWanted) {
                    take(entry, offered_.data(), receiver, next);
                }
            }
        }
    }
    return moved;
}

/// Runs a command in a frame, and says whether the step goes on.
inline bool Machine::perform(const Entry& entry, Word* frame, Path& path) {
    FaultId assertion = none;
    const std::uint32_t outcome = entry.code.body == Code::nothing ? 1 : code_.run(entry.code.body, frame, assertion);
    for (std::uint32_t index = entry.code.firstPatch; index < entry.code.lastPatch; ++index) {
        const Code::Pattern& patch = code_.patches[index];
        frame[patch.word] = (frame[patch.word] & ~patch.mask) | patch.bits;
    }
    if (script_ && (path.length == script_->size() || (*script_)[path.length].effect != entry.command + 1)) {
        return false;
    }
    links_.push_back({entry.command, path.link});
    path.link = static_cast<std::uint32_t>(links_.size() - 1);
    ++path.length;
    path.action = path.action == none ? entry.command : path.action;
    if (outcome == 1 && assertion == none) {
        return true;
    }
    // The frame may be the place of the next target, which a fault's step now takes.
    const std::vector<Word> kept(frame, frame + words_);
    for (const FaultId fault : {assertion, outcome == 1 ? none : outcome - 2}) {
        if (fault != none && program_.faults[fault].kind == Fault::Kind::Limit && !reportsLimits) {
            throw Interrupted(program_.faults[fault].text);
        }
        if (fault != none) {
            copy(origin_, nextTarget(), words_);
            emit(path, fault);
        }
    }
    copy(kept.data(), nextTarget(), words_);
    return outcome == 1;
}

inline void Machine::take(const Entry& entry, const Word* frame, ProcessId process, Path path) {
    copy(frame, nextTarget(), code_.wordsWithTransients);
    path.process = process;
    if (!perform(entry, nextTarget(), path)) {
        return;
    }
    if (!entry.keepsControl) {
        emit(path);
        return;
    }
    // An offer may close a loop too, and then control passes to whoever accepts it.
    const bool mayLoop = entry.closesLoop || entry.channel != none;
    if (mayLoop && links_.size() > usualTuning.programs.commandsBeforeLoopCheck && !script_) {
        path.designs = notYetSeen(nextTarget(), path);
    }
    if (path.designs != logic::noDesigns) {
        pendingStates_.resize(std::max(pendingStates_.size(), (pending_.size() + 1) * words_));
        copy(nextTarget(), &pendingStates_[pending_.size() * words_], words_);
        pending_.push_back(path);
    }
}

void Machine::finishAtomicSequences() {
    while (!pending_.empty()) {
        budget_.tick();
        Path path = pending_.back();
        pending_.pop_back();
        copy(&pendingStates_[pending_.size() * words_], current_.data(), words_);
        path.designs = minus(path.designs, advance(current_.data(), path.process, path));
        if (path.designs != logic::noDesigns) {
            copy(current_.data(), nextTarget(), words_);
            emit(path);
        }
    }
}

DesignSet Machine::notYetSeen(const Word* state, const Path& path) {
    const std::size_t size = words_ + 1;
    const auto fresh = static_cast<std::uint32_t>(seenDesigns_.size());
    seenStates_.resize(fresh * size);
    seenStates_.insert(seenStates_.end(), state, state + words_);
    seenStates_.push_back(Word{path.action} << 32U | path.process);
    const std::span<const Word> key = std::span(seenStates_).last(size);
    std::uint64_t hash = 0;
    for (const Word word : key) {
        hash = mix(hash, word);
    }
    const std::uint32_t index = seenIndex_.findOrAdd(hash, fresh, [&](std::uint32_t other) {
        return std::equal(key.begin(), key.end(), &seenStates_[other * size]);
    });
    seenDesigns_.resize(std::max(fresh, index + 1), logic::noDesigns);
    const DesignSet added = minus(path.designs, seenDesigns_[index]);
    seenDesigns_[index] = either(seenDesigns_[index], added);
    return added;
}

} // namespace partialmodel::program
