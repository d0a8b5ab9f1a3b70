#include "engine/documents/document.h"

#include "engine/documents/filters/laid_out_pdf.h"
#include "engine/documents/filters/reflowed_pdf.h"
#include "engine/documents/other_formats.h"
#include "engine/documents/package.h"
#include "engine/documents/pdf/scans/ocr.h"
#include "engine/support/remedies.h"
#include "platform/error.h"
#include "platform/files.h"
#include "platform/memory.h"

namespace dragoman {
namespace {

/// The errors of filters read on from the name of the file.
template <class Work>
auto naming(const fs::path& file, const Work& work) {
    try {
        return work();
    } catch (const Cancelled&) {
        throw;
    } catch (const std::exception& error) {
        throw FileError(file, "{}", messageOf(error));
    }
}

}  // namespace

Document Document::open(const fs::path& file, const DocumentOptions& options, const Progress& progress) {
    const DocumentFormat* said =
        options.format.empty() ? formatByExtension(file) : &formatNamed(options.format);
    return {readFile(file, said != nullptr && said->isText() ? maxTextDocumentBytes : maxDocumentBytes), file,
            options, progress};
}

Document::Document(std::string bytes, fs::path name, DocumentOptions options, const Progress& progress)
    : bytes_(std::move(bytes)), name_(std::move(name)), options_(std::move(options)) {
    Pass pass([this](const Paragraph& paragraph) {
        paragraphs_.push_back(paragraph);
        return std::vector<TranslatedSegment>();
    });
    pass.stop = progress.stop;
    naming(name_, [&] {
        format_ = &detectFormat(
            bytes_, options_.format.empty() ? formatByExtension(name_) : &formatNamed(options_.format));
        if (format_->isText() && bytes_.size() > maxTextDocumentBytes)
            throw Error("is {}, over the limit of {}", formatBytes(bytes_.size()),
                        formatBytes(maxTextDocumentBytes));
        if (format_->hasFixedPages()) readPages(progress);
        pass.isDry = true;
        filter(pass);
    });
    declared_ = pass.declared;
}

void Document::readPages(const Progress& progress) {
    if (format_->name == "picture") converted_ = pdf::pdfOfPicture(bytes_, progress.stop);
    if (options_.pdfResult.empty()) options_.pdfResult = converted_.empty() ? "docx" : "pdf";
    const PdfReading reading = options_.pdfReader == PdfReaderVersion::TextAlone ? PdfReading::TextAlone
                               : options_.pdfResult == "pdf"                     ? PdfReading::Layout
                                                                                 : PdfReading::Reflow;
    pdf_ =
        std::make_shared<PdfText>(readPdf(asPdf(), reading, options_.language, progress, options_.pdfReader));
    returnFreedMemory();
}

PageBox Document::placeOf(const Paragraph& paragraph) const {
    if (paragraph.boxes.empty() || pdf_->sheets.empty()) return {};
    const PageBox& box = paragraph.boxes.front();
    const pdf::Sheet& sheet = *pdf_->sheets.at(box.page - 1);
    const pdf::Box page = sheet.toPage(sheet.visible);
    return {box.page, (box.left - page.left) / page.width(), (box.top - page.top) / page.height(),
            box.width / page.width(), box.height / page.height()};
}

std::string Document::sample() const {
    constexpr std::size_t maxParagraphs = 40;
    constexpr std::size_t maxPartLength = 200;
    // The longest are the likeliest to be prose, and not a licence's heading or a row of names.
    std::vector<std::string_view> texts;
    for (std::size_t i = 0; i < paragraphs_.size(); i += 1 + paragraphs_.size() / (4 * maxParagraphs))
        texts.emplace_back(paragraphs_[i].text);
    std::ranges::stable_sort(texts, std::greater(),
                             [&](std::string_view each) { return std::min(each.size(), maxPartLength); });
    texts.resize(std::min(texts.size(), maxParagraphs));
    std::string text;
    for (const std::string_view each : texts) {
        std::size_t end = std::min(each.size(), maxPartLength * maxParagraphs / texts.size());
        while (end < each.size() && (each[end] & 0xC0) == 0x80) ++end;
        text.append(each.substr(0, end)).append("\n");
    }
    return text;
}

std::string Document::write(Pass& pass) const {
    return naming(name_, [&] { return filter(pass); });
}

std::string Document::filter(Pass& pass) const {
    pass.takesBareNumbers = !format_->isText() || isAmong(format_->name, "html markdown");
    pass.givenLanguage = options_.language;
    pass.columns = options_.columns;
    if (!pass.columns.empty() && !isAmong(format_->name, "csv tsv"))
        throw Error("is {}, and {} only in CSV and TSV", format_->title, remedy::chooseColumns);
    if (pdf_ && options_.pdfResult == "pdf") return laidOut(asPdf(), *pdf_, !converted_.empty(), pass);
    if (pdf_) return reflowed(asPdf(), *pdf_, options_.pdfResult, pass);
    if (format_->isText()) {
        const EncodedText text(bytes_, format_->declaration, options_.encoding);
        if (!text.notice().empty()) pass.notice(text.notice());
        if (format_->name == "text" && options_.format.empty() && formatByExtension(name_) == nullptr)
            refuseOtherFormat(name_, text.text());
        std::string result = format_->filterText(text.text(), pass);
        return result == text.text() ? bytes_ : text.encode(std::move(result));
    }
    Package package(bytes_);
    format_->filterPackage(package, pass);
    return pass.isDry ? "" : package.finish();
}

}  // namespace dragoman
