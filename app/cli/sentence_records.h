#pragma once

#include "app/cli/session.h"

namespace dragoman::cli {

/// The JSON lines for a run of text that starts on line `line`.
std::string recordsOf(const Session& session, std::string_view text, std::size_t line,
                      const TranslatedText& result);
std::string recordsOf(const Session& session, const Document& document,
                      const DocumentTranslation& translation);

class FlagTally {
public:
    void add(const Flags& flags);
    int flagged() const { return flagged_; }
    /// A line on standard error, if any sentence is flagged. `option` is the one that lists them.
    void report(std::string_view option) const;

private:
    int flagged_ = 0;
    std::map<Flag, int> counts_;
};

}  // namespace dragoman::cli
