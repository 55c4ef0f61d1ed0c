#include "workspace/symbols/index.hpp"

#include "workspace/symbols/indexer.hpp"

namespace partialmodel::symbols {

Index::Index(std::string_view source, Language notation)
    : text(source), language(notation),
      tokens(notation == Language::Dimacs || notation == Language::Aut ? "" : source, notation) {
    if (language == Language::Fsp) {
        indexFsp(*this);
    } else if (language == Language::Archface) {
        indexArchface(*this);
    } else if (language == Language::Promela) {
        indexPromela(*this);
    } else if (language == Language::Uvl) {
        indexUvl(*this);
    } else if (language == Language::Dimacs) {
        indexDimacs(*this);
    }
    for (std::size_t number = 0; number < symbols.size(); ++number) {
        named[symbols[number].name].push_back(static_cast<int>(number));
    }
}

const Use* Index::useAt(std::size_t offset) const {
    for (const Use& use : uses) {
        if (use.at.touches(offset)) {
            return &use;
        }
    }
    return nullptr;
}

std::string_view keywordsOf(Language language) {
    if (language == Language::Archface) {
        return " interface uncertain component connector extends void public null when const range set decision "
               "require cost fluent assert possible initially forall exists rigid lock program ";
    }
    if (language == Language::Promela) {
        return " active assert atomic bit bool break byte chan d_step D_proctype do else empty enabled eval false fi "
               "for "
               "full goto hidden if init inline int len local ltl mtype nempty never nfull notrace od of pc_value pid "
               "printf printm priority proctype provided run select short show skip timeout trace true typedef unless "
               "unsigned xr xs gd dg ";
    }
    return " const range set decision require cost property progress fluent assert possible constraint ltl_property "
           "minimal deterministic import when if then else forall exists initially rigid STOP END ERROR ";
}

} // namespace partialmodel::symbols
