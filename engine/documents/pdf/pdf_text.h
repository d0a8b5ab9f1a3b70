#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "engine/documents/page_box.h"

namespace dragoman {

/// A stretch of one look.
struct PdfRun {
    std::string text;
    bool isBold = false;
    bool isItalic = false;
    bool isRaised = false;  // such as the number of a footnote
};

struct PdfParagraph {
    enum class Role { Body, Heading, ListItem, Footnote, Cell };

    Role role = Role::Body;
    int level = 0;  // of a heading, from 1 to 3
    /// Of a cell: the cells of a table come row by row, and empty ones are there too.
    int row = 0;
    int column = 0;
    /// On one line, in valid UTF-8 without control characters. A list item starts with its marker.
    std::vector<PdfRun> runs;
    /// One for each column and page that it runs over.
    std::vector<PageBox> boxes;
};

struct PdfText {
    std::vector<PdfParagraph> paragraphs;  // in reading order
    /// What the user should know, such as pages that have no text.
    std::vector<std::string> notices;
};

/// Errors read on from the file's name, as in "is protected by a password".
PdfText readPdf(std::string_view bytes, const std::stop_token& stop = {});

}  // namespace dragoman
