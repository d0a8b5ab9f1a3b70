#include "engine/documents/filters/messages/catalogue_notices.h"

#include <fmt/core.h>

namespace dragoman {

void MessageCounts::report(Pass& pass) const {
    const std::string& theirs = pass.declared.to;
    if (empty == 0 && translatedBefore > 0)
        pass.notice("all its messages have translations already, and only empty ones are filled");
    else if (translatedBefore > 0 && !theirs.empty() && !pass.direction.to.empty() &&
             baseLanguage(theirs) != baseLanguage(pass.direction.to))
        pass.notice(fmt::format("its other translations are in {}, so the result has two languages",
                                languageName(theirs)));
    if (leftEmpty > 0)
        pass.notice(
            fmt::format("{} of its messages stay empty, because the placeholders of their translations would "
                        "not have worked",
                        leftEmpty));
}

}  // namespace dragoman
