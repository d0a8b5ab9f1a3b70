#pragma once

#include "engine/documents/formats.h"
#include "engine/documents/pass.h"
#include "engine/documents/pdf/pdf_text.h"

namespace dragoman {

inline constexpr std::uint64_t maxDocumentBytes = 1'000'000'000;
inline constexpr std::uint64_t maxTextDocumentBytes = 64'000'000;

struct DocumentOptions {
    /// By default, the content and the name tell.
    std::string format;
    /// If it is known, it helps to tell words of other languages.
    std::string language;
    /// What a PDF or a picture becomes: "pdf", "docx", "html" or "text". By default a PDF becomes the second,
    /// and a picture the first.
    std::string pdfResult;
    /// Those of a table that are translated, by heading or by number from 1. By default, those with words.
    std::vector<std::string> columns;
    EncodingHints encoding;
    PdfReaderVersion pdfReader = PdfReaderVersion::Newest;
};

/// A file as it was when it was read, and its paragraphs. Every error is a FileError.
class Document {
public:
    static Document open(const std::filesystem::path& file, const DocumentOptions& options = {},
                         const Progress& progress = {});
    /// Markup that is text already, whatever encoding it names.
    static Document ofHtml(std::string html, std::filesystem::path name, const std::stop_token& stop = {}) {
        return {std::move(html),
                std::move(name),
                {.format = "html", .encoding = {.declared = "UTF-8"}},
                {.stop = stop}};
    }
    Document(std::string bytes, std::filesystem::path name, DocumentOptions options = {},
             const Progress& progress = {});

    const std::filesystem::path& name() const { return name_; }
    const std::string& bytes() const { return bytes_; }
    /// Of a format with fixed pages.
    std::string_view asPdf() const { return converted_.empty() ? bytes_ : converted_; }
    const DocumentFormat& format() const { return *format_; }
    const DocumentFormat& resultFormat() const {
        return format_->hasFixedPages() ? formatNamed(options_.pdfResult) : *format_;
    }
    const std::vector<Paragraph>& paragraphs() const { return paragraphs_; }
    /// Where a paragraph starts, in shares of its page's width and height. Its page is 0 if that is not
    /// known.
    PageBox placeOf(const Paragraph& paragraph) const;
    /// The languages that a catalogue of messages says it is for.
    const Direction& declared() const { return declared_; }
    /// Text from all over it, to tell its language by.
    std::string sample() const;

    /// The file with the translations that the pass gives.
    std::string write(Pass& pass) const;

private:
    void readPages(const Progress& progress);
    std::string filter(Pass& pass) const;

    std::string bytes_;
    std::filesystem::path name_;
    DocumentOptions options_;
    const DocumentFormat* format_ = nullptr;
    std::string converted_;
    std::shared_ptr<const PdfText> pdf_;
    std::vector<Paragraph> paragraphs_;
    Direction declared_;
};

}  // namespace dragoman
