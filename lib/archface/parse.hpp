#pragma once

#include "archface/tree.hpp"
#include "syntax/input.hpp"

namespace partialmodel::archface {

/// Reads the first `fileCount` of the sources. Throws `InputError`.
Tree parse(const model::Sources& sources, std::size_t fileCount, std::vector<Diagnostic>& diagnostics,
           const Budget& budget);

/// The grammar, in parts that compile apart. They read as those of "syntax/parse.hpp" do.
bool parseAnnotation(syntax::Input& input, syntax::Iterator& at, Annotation& result);
bool parseMember(syntax::Input& input, syntax::Iterator& at, Member& result);
bool parseDefinition(syntax::Input& input, syntax::Iterator& at, Definition& result);
/// Adds a whole file to the tree.
void parseFile(syntax::Input input, Tree& tree);

} // namespace partialmodel::archface
