#include "app/pdf_tool/interpreter.h"
#include "engine/documents/pdf/figures.h"
#include "engine/documents/pdf/glyph_matching.h"
#include "engine/documents/pdf/layout/planning.h"
#include "engine/documents/pdf/recovery.h"
#include "engine/documents/pdf/scans/picture_header.h"
#include "engine/documents/pdf/scans/scanned_page.h"
#include "engine/support/folders.h"

namespace dragoman::pdf {
namespace {

/// From a page's fragments to a plan, with every other paragraph replaced.
void plan(SourcePage page, std::unique_ptr<Sheet> sheet, bool mirrors) {
    PdfText text = recoverText({std::move(page)}, PdfReading::Layout);
    text.sheets.push_back(std::move(sheet));
    figuresOf(text);
    Planner planner(text);
    for (const PdfParagraph& each : text.paragraphs)
        each.runs.empty() || textOf(each.runs).size() % 4 == 0 ? planner.keep(each)
                                                               : planner.replace(each, each.runs);
    planner.finish(mirrors);
}

/// In Poppler's place: a fragment for each word, whose characters are its codes.
SourcePage wordsOf(const PageDrawing& drawing) {
    SourcePage page{1, drawing.width, drawing.height};
    for (const Glyph& glyph : drawing.glyphs) {
        if (page.fragments.empty() || glyph.followsSpace != 0 ||
            std::abs(glyph.x - page.fragments.back().box.right) > 1)
            page.fragments.push_back({.runs = {{}},
                                      .box = glyph.box(),
                                      .size = std::max(glyph.size, 1.F),
                                      .isMath = glyph.code == '$'});
        page.fragments.back().box.add(glyph.box());
        page.fragments.back().runs[0].text +=
            utf8Of(glyph.code < 0x80 ? std::clamp(glyph.code, 0x21U, 0x7EU) : 0x5D0 + glyph.code % 20);
    }
    return page;
}

/// The input is a page's content, its form's, a CMap and a font's dictionary, with NUL bytes between them.
void fuzzContent(std::string_view input) {
    QPDF file;
    file.emptyPDF();
    file.setSuppressWarnings(true);
    const auto next = [&] {
        const std::string part(input.substr(0, input.find('\0')));
        input.remove_prefix(std::min(part.size() + 1, input.size()));
        return part;
    };
    Object page =
        Object::parse("<< /MediaBox [0 0 600 800] /Resources << /XObject << >> /Font << /F << >> >> >> >>");
    page.replaceKey("/Contents", Object::newStream(&file, next()));
    Object form = Object::newStream(&file, next());
    form.replaceDict(Object::parse("<< /Subtype /Form /BBox [0 0 600 800] >>"));
    entryOf(page, {"/Resources", "/XObject"}).replaceKey("/X", form);
    const Object cmap = Object::newStream(&file, next());
    Object font = Object::newDictionary();
    try {
        font = copyOf(Object::parse(next()));
    } catch (const std::exception&) {
        font.replaceKey("/Subtype", Object::newName("/Type0"));
    }
    for (const char* key : {"/ToUnicode", "/Encoding"})
        if (!font.hasKey(key)) font.replaceKey(key, cmap);
    entryOf(page, {"/Resources", "/Font"}).replaceKey("/G", font);
    Interpreter interpreter(file);
    const PageDrawing drawing = interpreter.read(page);
    interpreter.without(page,
                        {[](const Glyph& glyph, const GlyphSource&) { return glyph.id % 3 == 0; }, {1}});
    SourcePage words = wordsOf(drawing);
    auto sheet = std::make_unique<Sheet>(Sheet{0, 1});
    matchGlyphs(words, drawing, *sheet, PdfReading::Layout);
    plan(std::move(words), std::move(sheet), drawing.glyphs.size() % 2 == 0);
}

void fuzzHocr(std::string_view input) {
    static const Raster raster("P6\n60 80\n255\n" + std::string(7200, 'a') + std::string(7200, ' '));
    SourcePage page{1, 60, 80};
    auto sheet = std::make_unique<Sheet>(Sheet{.page = 1, .visible = {0, 0, 60, 80}});
    adopt({page, *sheet}, {raster, parseHocr(input)});
    plan(std::move(page), std::move(sheet), input.size() % 2 == 0);
}

}  // namespace
}  // namespace dragoman::pdf

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) try {
    using namespace dragoman;
    static const std::string reader = environment({"DRAGOMAN_FUZZ_READER"});
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    (reader == "pdf-content" ? pdf::fuzzContent
     : reader == "hocr"      ? pdf::fuzzHocr
                             : requireReadablePicture)(input);
    return 0;
} catch (const std::runtime_error&) {
    return 0;  // ours, or one of qpdf's for a damaged file
}
