#pragma once

#include "engine/text/alignment.h"
#include "engine/text/flags.h"
#include "engine/text/languages.h"

namespace dragoman {

/// What can be told from the two texts alone, whoever translated.
Flags checkText(std::string_view source, std::string_view target, const Direction& direction);

/// What no target token drew on, and was not copied either.
struct Omissions {
    double longest = 0;  // stretch of words, by weight
    bool hasName = false;
};

Omissions findOmissions(std::string_view source, std::string_view target, const Attention& attention);

}  // namespace dragoman
