#include <partialmodel/builder.hpp>

namespace partialmodel {

ModelBuilder::Process& ModelBuilder::Process::transition(std::string from, std::string action, std::string to,
                                                         std::string guard) {
    transitions_.push_back({std::move(from), std::move(action), std::move(to), std::move(guard)});
    return *this;
}

ModelBuilder::Process& ModelBuilder::Process::alphabet(std::string action) {
    alphabet_.push_back(std::move(action));
    return *this;
}

ModelBuilder& ModelBuilder::decision(std::string name, int lowest, int highest) {
    decisions_.push_back({std::move(name), lowest, highest});
    return *this;
}

ModelBuilder& ModelBuilder::require(std::string expression) {
    constraints_.push_back(std::move(expression));
    return *this;
}

ModelBuilder::Process& ModelBuilder::process(std::string name, std::string start) {
    Process& process = processes_.emplace_back(Process());
    process.name_ = std::move(name);
    process.start_ = std::move(start);
    return process;
}

ModelBuilder& ModelBuilder::progress(std::string name, std::vector<std::string> actions) {
    progress_.emplace_back(std::move(name), std::move(actions));
    return *this;
}

ModelBuilder& ModelBuilder::possible(std::string name, std::string goal) {
    possibilities_.emplace_back(std::move(name), std::move(goal));
    return *this;
}

ModelBuilder& ModelBuilder::fluent(std::string definition) {
    fluents_.push_back(std::move(definition));
    return *this;
}

ModelBuilder& ModelBuilder::formula(std::string name, std::string text) {
    formulas_.emplace_back(std::move(name), std::move(text));
    return *this;
}

} // namespace partialmodel
