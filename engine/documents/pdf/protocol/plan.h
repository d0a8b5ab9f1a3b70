#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/documents/pdf/protocol/geometry.h"

// What `dragoman-pdf write` is to do, and what it answers.
namespace dragoman::pdf {

struct Look {
    std::string family;
    bool isSerif = false;
    bool isMonospaced = false;
    Colour colour = 0;
    bool isUnderlined = false;
    bool isStruck = false;
    std::int64_t anchor = 0;
    Colour highlight = noColour;

    bool operator==(const Look&) const = default;
};

/// A page, turned so that some of its text is upright. All else in a plan has its place on one.
struct SheetPlan {
    struct Patch {
        Box box;
        Colour colour = 0;
    };

    int page = 0;  // from 1
    Matrix toPage;
    /// The ids of what is taken out. So is any glyph under a patch, and the hidden text of a scan.
    std::vector<std::uint32_t> glyphs;
    std::vector<std::uint32_t> shapes;
    std::vector<Patch> patches;
    bool isScan = false;
};

/// Glyphs that move as they are, such as a formula or the mark of a note.
struct Cutout {
    int sheet = 0;
    Box box;
    double baseline = 0;
    Colour colour = 0;
    std::vector<std::uint32_t> glyphs;
    std::vector<Box> rules;  // such as the bar of a fraction
};

struct Span {
    std::size_t end = 0;  // in bytes; it starts where the last one ends
    Look look;
    bool isBold = false;
    bool isItalic = false;
    int cutout = -1;  // for which its one character stands
};

struct Text {
    std::string text;
    std::vector<Span> spans;
    double size = 0;
};

/// The room for a text, or for its part in one column.
struct Frame {
    enum class Align { Left, Right, Centre };

    int text = 0;
    int sheet = 0;
    /// How much of the source had been said at its end.
    double share = 1;
    Box room;
    /// What the lines must go around.
    std::vector<Box> exclusions;
    double firstBaseline = 0;
    double lastBaseline = 0;
    double pitch = 0;
    /// Of the first line, on the side where it starts.
    double indent = 0;
    Align align = Align::Left;
    bool isJustified = false;
    /// It grows upwards as much as downwards.
    bool isCentredInHeight = false;
    /// It gives way downwards to the frame before it, with which it makes a stack.
    bool follows = false;
    /// Frames of one group shrink alike.
    int group = 0;
    /// A bullet or a number, as a cutout, and its left edge.
    int marker = -1;
    double markerLeft = 0;
    /// Dots fill its last line.
    bool hasLeaders = false;
};

struct Plan {
    std::string language;
    bool isRightToLeft = false;
    bool isBilingual = false;
    /// Each page's clockwise quarter turns. Empty unless the source is a picture.
    std::vector<int> turns;
    std::vector<SheetPlan> sheets;
    std::vector<Cutout> cutouts;
    std::vector<Text> texts;
    std::vector<Frame> frames;  // in reading order
    std::vector<std::string> labels;
};

struct Outcome {
    /// A character that no font has. There is then nothing else.
    std::uint32_t missing = 0;
    /// For each text, the least of its size that it kept.
    std::vector<double> scales;
};

/// One page of what `dragoman-pdf turn` is to write.
struct TurnedPage {
    int page = 0;
    int turns = 0;
};

}  // namespace dragoman::pdf
