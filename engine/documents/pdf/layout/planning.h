#pragma once

#include <map>

#include "engine/documents/pdf/layout/rooms.h"

namespace dragoman::pdf {

/// Gathers the translations of a PDF's paragraphs into a plan for dragoman-pdf.
class Planner {
public:
    explicit Planner(const PdfText& pdf);

    void keep(const PdfParagraph& paragraph);
    /// The runs of its translation, in which a cutout has one character. Their text gets the next index.
    void replace(const PdfParagraph& paragraph, const std::vector<PdfRun>& runs);

    /// With `mirrors`, the translation is written in the other direction.
    Plan finish(bool mirrors);

private:
    void addBlock(const PdfParagraph& paragraph, std::span<const PdfLine> lines, double share);
    int add(const Cutout& cutout);

    Plan plan_;
    std::vector<SheetContent> contents_;
    std::map<std::tuple<int, long, int, bool>, int> groups_;
};

}  // namespace dragoman::pdf
