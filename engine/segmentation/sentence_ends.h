#pragma once

#include "engine/language/language_rules.h"
#include "engine/text/text_span.h"

namespace dragoman {

/// The offsets in a block at which a sentence ends, in order and with the block's end. None is inside one of
/// `protectedSpans`.
std::vector<std::size_t> findSentenceEnds(std::string_view block, const std::vector<TextSpan>& protectedSpans,
                                          const LanguageRules& rules);

}  // namespace dragoman
