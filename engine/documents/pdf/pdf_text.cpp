#include "engine/documents/pdf/pdf_text.h"

#include "engine/documents/pdf/figures.h"
#include "engine/documents/pdf/glyph_matching.h"
#include "engine/documents/pdf/protocol/messages.h"
#include "engine/documents/pdf/recovery.h"
#include "engine/documents/pdf/scans/ocr.h"
#include "engine/documents/pdf/stages.h"
#include "engine/documents/pdf/tools.h"

namespace dragoman::pdf {
namespace {

// Readers look this far for the marks at either end of the file.
constexpr std::size_t markDistance = 2048;
// Fewer in one direction make no word.
constexpr std::ptrdiff_t minTurnedGlyphs = 3;

bool mentions(std::string_view text, std::string_view words) {
    return text.find(words) != std::string_view::npos;
}

ChildResult popplerTextOf(std::string_view bytes, const std::stop_token& stop) {
    // The hidden text is that of OCR. The last word is a name that the tool demands and does not use.
    ChildResult result = runTool({"pdftohtml", "-xml", "-i", "-stdout", "-hidden", "-zoom", "1",
                                  "-noroundcoord", "-fontfullname", "-enc", "UTF-8", "-", "unused"},
                                 "poppler-utils", bytes, stop);
    if (mentions(result.complaints, "Incorrect password"))
        throw Error("is protected by a password; open it in a PDF viewer and save a copy without one");
    if (mentions(result.complaints, "Copying of text"))
        throw Error("is protected against copying its text; ask its author for a copy that allows it");
    return result;
}

/// Poppler knows what each character is, and dragoman-pdf where it is drawn. OCR reads what has no
/// characters.
class PdfReader {
public:
    PdfReader(std::string_view bytes, PdfReading reading, const Progress& progress, PdfReaderVersion version)
        : bytes_(bytes), reading_(reading), progress_(progress), version_(version) {}

    PdfText read(const std::string& language) {
        readCharacters();
        if (reading_ != PdfReading::TextAlone) readDrawing();
        if (!text_.sheets.empty()) readScans(language);
        const bool hasTurnedText =
            std::ranges::any_of(turned_, [](const SourcePage& each) { return !each.fragments.empty(); });
        if (!hasTurnedText) requireText(pages_, language);
        add(recoverText(std::move(pages_), reading_, progress_.stop));
        for (SourcePage& sheet : turned_) {
            PdfText own = recoverText({std::move(sheet)}, reading_, progress_.stop);
            own.notices.clear();
            add(std::move(own));
        }
        if (reading_ == PdfReading::Reflow) text_.figures = figuresOf(text_);
        return std::move(text_);
    }

private:
    void add(PdfText part) {
        std::ranges::move(part.paragraphs, std::back_inserter(text_.paragraphs));
        std::ranges::move(part.notices, std::back_inserter(text_.notices));
    }

    void readCharacters() {
        progress_.step("Reading", 0);
        const ChildResult result = popplerTextOf(bytes_, progress_.stop);
        const bool isCutShort =
            !mentions(bytes_.substr(bytes_.size() - std::min(bytes_.size(), markDistance)), "%%EOF");
        const bool lacksEncodings = mentions(result.complaints, "Missing language pack");
        const bool hasText = mentions(result.output, "<text ");
        if (lacksEncodings && !hasText)
            throw Error("has East Asian fonts that cannot be read; install the package poppler-data");
        if (result.end == ChildResult::End::Failed ||
            (!hasText && (isCutShort || mentions(result.complaints, "Syntax Error"))))
            throw Error("is damaged or truncated; get a new copy");
        if (isCutShort)
            text_.notices.emplace_back("The PDF seems to be truncated, so some text may be missing.");
        if (lacksEncodings)
            text_.notices.emplace_back(
                "Some East Asian text was left out; install the package poppler-data.");
        pages_ = parseToolOutput(result.output, progress_.stop, version_);
    }

    std::vector<PageDrawing> drawings() try {
        const std::string answer = answerOfPdfTool("read", {.body = bytes_}, progress_.stop);
        std::string_view rest = answer;
        text_.properties = decoded<Properties>(rest);
        std::vector<PageDrawing> all;
        while (!rest.empty()) all.push_back(decoded<PageDrawing>(rest));
        if (all.size() != pages_.size())
            throw Error(
                "is too damaged to keep its layout, since its pages cannot be counted; translate it to Word");
        return all;
    } catch (const Error& error) {
        if (reading_ == PdfReading::Layout) throw;
        text_.notices.push_back(
            fmt::format("Pictures, scans and ruling lines were not read: it {}.", error.what()));
        return {};
    }

    void match(SourcePage& page, const PageDrawing& drawing, const TurnedPage& place) {
        const auto index = static_cast<int>(text_.sheets.size());
        text_.sheets.push_back(std::make_unique<Sheet>(Sheet{index, place.page, place.turns}));
        matchGlyphs(page, drawing, *text_.sheets.back(), reading_);
    }

    void readDrawing() {
        progress_.step("Reading", 0.4);
        std::vector<PageDrawing> all = drawings();
        if (all.empty()) return;
        std::vector<TurnedPage> places;
        for (SourcePage& page : pages_) {
            progress_.step("Reading", 0.8);
            PageDrawing& own = all[page.number - 1];
            match(page, own, {page.number});
            for (int turns = 1; turns < Glyph::slanted && reading_ == PdfReading::Layout; ++turns) {
                const auto glyphs = std::ranges::count_if(
                    own.glyphs, [&](const Glyph& each) { return each.turns == turns && each.isHidden == 0; });
                if (glyphs < minTurnedGlyphs) continue;
                places.push_back({page.number, turns});
                page.turnedGlyphs += glyphs;
            }
            if (page.turnedGlyphs == 0) own = {};
        }
        if (places.empty()) return;
        const std::string turned = answerOfPdfTool("turn", {encoded(places), bytes_}, progress_.stop);
        turned_ = parseToolOutput(popplerTextOf(turned, progress_.stop).output, progress_.stop, version_);
        turned_.resize(places.size());
        for (std::size_t i = 0; i < places.size(); ++i) {
            turned_[i].number = 1;
            match(turned_[i], all[places[i].page - 1], places[i]);
        }
    }

    void readScans(const std::string& language) {
        std::vector<ScannedPage> scans;
        for (SourcePage& page : pages_)
            if (needsOcr(page)) scans.push_back({page, *text_.sheets[page.number - 1]});
        try {
            std::ranges::move(recognise(bytes_, scans, language, progress_),
                              std::back_inserter(text_.notices));
        } catch (const MissingPackage& error) {
            if (scans.size() == pages_.size()) throw;
            text_.notices.push_back(fmt::format("Scanned pages were not read: it {}.", error.what()));
        }
        // OCR may have read a sideways stamp too, which would then be set twice.
        if (version_ > PdfReaderVersion::WithDrawing)
            std::erase_if(turned_,
                          [&](const SourcePage& each) { return text_.sheets[each.sheet->page - 1]->isScan; });
    }

    std::string_view bytes_;
    PdfReading reading_;
    const Progress& progress_;
    PdfReaderVersion version_;
    PdfText text_;
    std::vector<SourcePage> pages_;
    std::vector<SourcePage> turned_;
};

}  // namespace
}  // namespace dragoman::pdf

namespace dragoman {

PdfText readPdf(std::string_view bytes, PdfReading reading, const std::string& language,
                const Progress& progress, PdfReaderVersion version) {
    if (!pdf::mentions(bytes.substr(0, pdf::markDistance), "%PDF-"))
        throw Error("is not a PDF, or its start is damaged; get a new copy");
    return pdf::PdfReader(bytes, reading, progress, version).read(language);
}

}  // namespace dragoman
