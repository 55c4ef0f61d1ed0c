// Many what-if questions about one model. Each answer keeps what it has learnt for the next.
//
//     Session session(Model::load({"orders.fsp"}));
//     const Session::Assumption audited = session.assume("AUDIT && POOL == 1");
//     std::cout << toString(session.check().overall->result.verdict) << '\n';
//     session.retract(audited);
//     const SetOfDesigns risky = session.failing("deadlock") & session.where("WORKERS == 2");
//     std::cout << risky.count() << " designs: " << risky << '\n';

#pragma once

#include <partialmodel/choose.hpp>

#include <iosfwd>

namespace partialmodel {

class SetOfDesigns;

/// A session and its sets serve one thread at a time. Several sessions can share a `Model`.
class Session {
public:
    enum class Assumption : std::size_t {};

    /// Throws `InputError` for bad options or a model without designs, or `Interrupted`.
    explicit Session(Model model, CheckOptions options = {}, const Control& control = {});
    Session(Session&&) noexcept = default;
    Session& operator=(Session&&) noexcept = default;

    /// From now on, questions are only about the designs in which the expression is true. Throws `InputError`.
    Assumption assume(const std::string& expression);
    Assumption assume(const SetOfDesigns& designs);
    /// In any order. Throws `InputError` if it is not in force.
    void retract(Assumption assumption);

    /// As the functions of these names, under the assumptions. If those leave no design, the results are Inconsistent,
    /// and `choose` throws `InputError`. Results have one counterexample, and no warnings or evidence.
    Results check(const Control& control = {});
    Results explain(const Control& control = {});
    Choices choose(const ChooseOptions& wanted = {}, const Control& control = {});

    /// The designs that the assumptions leave.
    SetOfDesigns designs() const;
    /// Those of them in which an expression is true, and in which a property holds or fails. Without a name, that is
    /// all properties together. They throw `InputError`, or `Interrupted` if the set is left open.
    SetOfDesigns where(const std::string& expression);
    SetOfDesigns holding(const std::string& property = "", const Control& control = {});
    SetOfDesigns failing(const std::string& property = "", const Control& control = {});

    /// For the library's own use.
    struct State;

private:
    std::shared_ptr<State> state_;
};

/// A value that is cheap to copy. It does not change with the assumptions, and may outlive its session.
class SetOfDesigns {
public:
    /// Sets of different sessions do not combine, and throw `InputError`.
    SetOfDesigns operator&(const SetOfDesigns& other) const;
    SetOfDesigns operator|(const SetOfDesigns& other) const;
    SetOfDesigns operator-(const SetOfDesigns& other) const;
    bool operator==(const SetOfDesigns& other) const;

    bool empty() const;
    /// False for anything that is no design of the model.
    bool contains(const Design& design) const;
    /// In decimal. Empty if they were not counted in time.
    std::string count(const Control& control = {}) const;
    /// A design at random, the same for the same seed. All are equally likely, except in a large feature model.
    std::optional<Design> sample(std::uint64_t seed) const;
    /// An expression for `assume` or `require` that leaves just these designs, unless it would be too long to read.
    std::optional<std::string> expression(const Control& control = {}) const;

private:
    friend class Session;
    SetOfDesigns(std::shared_ptr<Session::State> state, std::uint32_t node) : state_(std::move(state)), node_(node) {}
    std::uint32_t nodeIn(const Session::State& state) const;

    std::shared_ptr<Session::State> state_;
    std::uint32_t node_;
};

/// Its expression or, failing that, the number of its designs.
std::ostream& operator<<(std::ostream& stream, const SetOfDesigns& designs);

} // namespace partialmodel
