#pragma once

#include <string_view>

#include "engine/documents/pdf/protocol/drawing.h"
#include "engine/documents/pdf/protocol/plan.h"

// Between the engine and dragoman-pdf, which are always of one build. A message is its length and its CBOR,
// and a PDF may follow it.
namespace dragoman::pdf {

template <class Message>
std::string encoded(const Message& message);

/// Takes it off the start of `bytes`.
template <class Message>
Message decoded(std::string_view& bytes);

}  // namespace dragoman::pdf
