#pragma once

#include <memory>
#include <optional>

#include "engine/documents/page_box.h"
#include "engine/documents/pdf/reader_version.h"
#include "engine/documents/pdf/sheet.h"
#include "engine/support/progress.h"

namespace dragoman {

/// A stretch of one look.
struct PdfRun {
    std::string text;
    bool isBold = false;
    bool isItalic = false;
    bool isRaised = false;  // such as the number of a footnote
    pdf::Look look;
    /// If it is not translated, but moved as it is.
    std::shared_ptr<const pdf::Cutout> cutout;

    bool looksLike(const PdfRun& other) const {
        return isBold == other.isBold && isItalic == other.isItalic && isRaised == other.isRaised &&
               look == other.look && cutout == other.cutout;
    }
};

/// Where a line is, for what is to take its place.
struct PdfLine {
    const pdf::Sheet* sheet = nullptr;
    pdf::Box box;
    double baseline = 0;
    double size = 0;
    int order = 0;  // of reading
    int flow = 0;   // as in Line
    double columnLeft = 0;
    double columnRight = 0;
    bool isJustified = false;
    bool isRightToLeft = false;
    std::vector<std::uint32_t> glyphs;
    std::vector<std::uint32_t> rules;
    std::vector<pdf::SheetPlan::Patch> patches;
    bool isRunningHead = false;
};

struct PdfParagraph {
    enum class Role { Body, Heading, ListItem, Footnote, Cell };

    /// Dots, and the page number that they lead to.
    struct Leaders {
        double end = 0;  // of the dots
        pdf::Box box;
    };

    Role role = Role::Body;
    int level = 0;  // of a heading, from 1 to 3
    /// Of a cell: the cells of a table come row by row, and empty ones are there too. A cell may have several
    /// paragraphs.
    int row = 0;
    int column = 0;
    /// On one line, in valid UTF-8 without control characters. A list item starts with its marker.
    std::vector<PdfRun> runs;
    /// One for each column and page that it runs over.
    std::vector<PageBox> boxes;
    int table = 0;
    int rowSpan = 1;
    int columnSpan = 1;
    /// Those that OCR may have misread.
    std::vector<std::string> unsureWords;

    /// Only for a layout. The marker and the leaders are then no part of the runs.
    std::vector<PdfLine> lines;
    std::shared_ptr<const pdf::Cutout> marker;
    std::optional<Leaders> leaders;
};

/// A picture or a drawing.
struct PdfFigure {
    PageBox box;
    std::size_t before = 0;  // the paragraph
};

struct PdfText {
    std::vector<PdfParagraph> paragraphs;  // in reading order
    /// What the user should know, such as pages that have no text.
    std::vector<std::string> notices;
    std::vector<PdfFigure> figures;
    /// The first are the pages, in order.
    std::vector<std::unique_ptr<pdf::Sheet>> sheets;
    pdf::Properties properties;
};

/// What a PDF is read for.
enum class PdfReading {
    TextAlone,  // as the first version of the reader does
    Reflow,     // with ruled tables, figures and OCR
    Layout,     // with running heads too, and with all that it takes to replace the text
};

/// Errors read on from the file's name, as in "is protected by a password". OCR guesses a blank language.
PdfText readPdf(std::string_view bytes, PdfReading reading = PdfReading::Reflow,
                const std::string& language = {}, const Progress& progress = {},
                PdfReaderVersion version = PdfReaderVersion::Newest);

}  // namespace dragoman
