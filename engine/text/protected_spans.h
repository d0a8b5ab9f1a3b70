#pragma once

#include <vector>

#include "engine/text/text_span.h"

namespace dragoman {

/// What no translation may change, whatever the model: links, addresses, paths, code, placeholders, emoji,
/// long numbers and the like. The spans are in order, and do not touch. It takes linear time.
std::vector<TextSpan> findProtectedSpans(std::string_view text);

/// Sorts spans, and joins those that overlap or touch.
void mergeSpans(std::vector<TextSpan>& spans);

/// The span, of some that are in order, that has bytes on both sides of `offset`. Null if none has.
const TextSpan* spanAround(const std::vector<TextSpan>& spans, std::size_t offset);

}  // namespace dragoman
