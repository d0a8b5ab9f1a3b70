#pragma once

#include "app/cli/destinations.h"
#include "app/cli/sentence_records.h"

namespace dragoman::cli {

/// What `translate` shares between its inputs.
struct TranslateContext {
    const TranslateArguments& arguments;
    Session& session;
    Destinations& destinations;
    FlagTally& flags;
    std::string givenTarget;

    /// In the user's own spelling, which may be another than the usual one.
    std::string target() const {
        const std::string to = session.translator().direction().to;
        return canonicalLanguage(givenTarget) == to ? givenTarget : to;
    }
};

/// Whether an input is read whole and by its format, and not as a stream of text.
bool isDocument(const Input& input, const TranslateArguments& arguments, const TranslationOptions& options);

/// Returns its format.
const DocumentFormat& translateDocument(const Input& input, const TranslateContext& context);

}  // namespace dragoman::cli
