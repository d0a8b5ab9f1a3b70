#pragma once

#include <string>
#include <vector>

#include "engine/text/text_span.h"

namespace dragoman {

/// Text that is on the screen for a time.
struct Cue {
    double start = 0;  // in seconds
    double end = 0;
    std::string_view lead;  // the position, voice or dash that it starts with
    TextSpan text;
    /// No sentence runs on into a cue with another voice.
    std::string voice;
    /// A sign, or words with timings of their own.
    bool standsAlone = false;
    /// A line of rolling captions stays one line, and is shown again in these places.
    bool rolls = false;
    std::vector<TextSpan> repeats;

    /// Takes the lead and the closing override tags off `whole`, which is a view into `file`.
    void setText(std::string_view whole, std::string_view file);
};

/// In `hh:mm:ss.fff`, where the hours and the fraction may be missing.
double secondsOf(std::string_view time);

/// The length of the tags, spaces and dashes that a line starts with.
std::size_t prefixLength(std::string_view line);
/// The length of the speaker's name that a line starts with, up to its colon. 0 if there is none.
std::size_t labelLength(std::string_view line);
/// Whether another speaker, a sound or a song starts here.
bool startsTurn(std::string_view line);

/// The tag of a voice or a colour that a line starts with, which tells speakers apart. Else blank.
std::string_view speakerTagOf(std::string_view line);

/// What a viewer sees, with a line feed for each break, and no space at either end.
std::string withoutTags(std::string_view text);

}  // namespace dragoman
