// Any bytes must give a valid network, an error or an interruption. `Model::parse` validates what it lowers.

#include <partialmodel/model.hpp>

#include <cstdint>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace partialmodel;
    const Control control{.deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(100)};
    try {
        Model::parse({{FILE_NAME, std::string(data, data + size)}}, {}, control);
    } catch (const InputError& error) {
        toString(error.diagnostics().front());
    } catch (const Interrupted&) {
        return -1;
    }
    return 0;
}
