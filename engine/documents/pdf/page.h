#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "engine/documents/pdf/pdf_text.h"
#include "engine/text/unicode.h"

namespace dragoman::pdf {

/// Text that was drawn in one go, from left to right whatever its script.
struct Fragment {
    std::vector<PdfRun> runs;
    Box box;
    double size = 0;
    int font = 0;
    bool isMonospaced = false;
    bool isTurned = false;
    bool isMath = false;  // or of a font of symbols
    Ink ink;
};

struct SourcePage {
    int number = 0;
    double width = 0;
    double height = 0;
    std::vector<Fragment> fragments;  // in the order of drawing
    std::size_t lostCharacters = 0;
    /// Whether any was among other characters. A layout keeps the glyphs of the rest.
    bool hasLossInText = false;
    const Sheet* sheet = nullptr;
    std::size_t turnedGlyphs = 0;  // those on its turned sheets
    bool hasTextThatStays = false;
    /// Whether a layout has left out most of its glyphs, as it does those of earlier OCR.
    bool hasHiddenLayer = false;
    PdfReaderVersion version = PdfReaderVersion::Newest;
};

struct Cell {
    int row = 0;
    int column = 0;
    int table = 0;
    int rowSpan = 1;
    int columnSpan = 1;
    bool isRuled = false;
    /// How far its text could reach.
    double left = 0;
    double right = 0;
};

/// A line of one column or cell.
struct Line {
    std::vector<PdfRun> runs;
    std::string text;  // of all the runs; only that of an empty cell is empty
    Box box;
    double size = 0;  // of most of its text
    bool isMonospaced = false;
    bool isTurned = false;
    int page = 0;
    int order = 0;  // in which the page draws it

    /// Lines that follow each other down one column, or in one cell, have the same number.
    int flow = 0;
    double columnLeft = 0;
    double columnRight = 0;
    std::optional<Cell> cell;

    /// Where its paragraph wraps, as far as can be told.
    double margin = 0;
    bool isJustified = false;

    bool isRunningHead = false;
    Ink ink;

    bool isBold() const;
    bool startsRaised() const { return !runs.empty() && runs.front().isRaised; }
    bool endsSentence() const;
    /// Adds what stands after it in the same row.
    void append(const Line& other, std::string_view space);
};

struct Page {
    int number = 0;
    double width = 0;
    double height = 0;
    /// A page of right-to-left text is flipped, so that the same rules hold for it.
    bool isMirrored = false;
    std::vector<Line> lines;
    const Sheet* sheet = nullptr;
    PdfReaderVersion version = PdfReaderVersion::Newest;
    /// With its page number and its running feet. They are no part of its lines.
    std::vector<Line> runningHeads;
};

/// A paragraph, or so far only its part in one column.
struct Passage {
    std::vector<const Line*> lines;
    PdfParagraph::Role role = PdfParagraph::Role::Body;
    int level = 0;

    const Line& first() const { return *lines.front(); }
    const Line& last() const { return *lines.back(); }
};

std::string textOf(const std::vector<PdfRun>& runs);
/// Adds `text` in the look of `look`, to the last run if that looks the same.
void appendText(std::vector<PdfRun>& runs, std::string_view text, const PdfRun& look);

/// How far `lower` is below `upper`, in units of the larger one's size.
inline double pitchOf(const Line& upper, const Line& lower) {
    return (lower.box.baseline() - upper.box.baseline()) / std::max(upper.size, lower.size);
}
inline bool haveSameSize(const Line& one, const Line& other) {
    return std::abs(one.size - other.size) <= 0.06 * one.size;
}

enum class Marker { None, Bullet, Dash, Number };
/// The kind of list marker that is the first word of `text`.
Marker markerOf(std::string_view text);
/// Such as "3" or "2.1.", and nothing else.
bool isSectionNumber(std::string_view word);
inline std::string_view firstWordOf(std::string_view text) {
    return text.substr(0, text.find(' '));
}

}  // namespace dragoman::pdf
