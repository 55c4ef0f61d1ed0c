#include "conform/flag_model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace partialmodel::java {

Model flagModel(const std::vector<Flag>& flags, const std::vector<Design>& failing,
                const std::vector<std::string>& assumptions) {
    std::string reads;
    for (const Flag& flag : flags) {
        reads += flag.constants.empty() ? fmt::format("@Label(\"{}\") [null] -> ", flag.name)
                                        : fmt::format("@Label(\"{}\") {{@Label(\"{}\") null}} -> ", flag.name,
                                                      fmt::join(flag.constants, "\") null, @Label(\""));
    }
    std::string fails = "0";
    for (const Design& settings : failing) {
        fails += "\n|| 1";
        for (const auto& [name, value] : settings) {
            fails += fmt::format(" && \"{}\" == {}", name, value);
        }
    }
    // No call depends directly on a flag, since it would be shown as the meaning of that value.
    const std::string text = fmt::format("interface component Jvm {{ void run(); void hang(); }}\n"
                                         "interface connector code (Jvm jvm) {{\n"
                                         "  jvm = (jvm.run -> jvm | when (0) jvm.hang);\n"
                                         "  PROGRAM = ({}jvm.run -> (when ({}) (jvm.hang | jvm.hang)));\n"
                                         "}}\n",
                                         reads, fails);
    return Model::parse({{"flags.arch", text}}, {.assumptions = assumptions});
}

} // namespace partialmodel::java
