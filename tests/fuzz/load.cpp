// Any bytes must give a valid network, an error or an interruption. `Model::parse` validates what it lowers.

#include <partialmodel/model.hpp>

#include <cstdint>
#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace partialmodel;
    // The extension picks the parser.
    static const char* const extension = std::getenv("FUZZ_EXTENSION");
    static const std::string name = std::string("fuzz.") + (extension == nullptr ? "fsp" : extension);
    std::vector<SourceText> texts{{name, std::string(data, data + size)}};
    if (name == "fuzz.uvl" || name == "fuzz.dimacs") {
        texts.push_back({"behaviour.fsp", "P = (a -> P)."});
    }
    // These would start the C preprocessor, which reads whatever files the text names.
    if (name == "fuzz.pml" && texts[0].text.find_first_of("#\\") != std::string::npos) {
        return -1;
    }
    const Control control{.deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(100)};
    try {
        Model::parse(texts, {}, control);
    } catch (const InputError& error) {
        toString(error.diagnostics().front());
    } catch (const Interrupted&) {
        return -1;
    }
    return 0;
}
