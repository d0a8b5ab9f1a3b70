#include "app/pdf_tool/writing.h"

#include <fmt/core.h>

#include <qpdf/QPDFWriter.hh>
#include <unordered_set>

#include "app/pdf_tool/annotations.h"
#include "app/pdf_tool/interpreter.h"
#include "app/pdf_tool/overlay.h"
#include "app/pdf_tool/properties.h"
#include "engine/documents/pdf/protocol/messages.h"
#include "platform/error.h"
#include "platform/memory.h"

namespace dragoman::pdf {
namespace {

void printFile(QPDF& file) {
    QPDFWriter writer(file);
    writer.setOutputFile("the result", stdout, false);
    writer.setDeterministicID(!file.isEncrypted());
    // What is not changed is copied as it is.
    writer.setDecodeLevel(qpdf_dl_none);
    writer.setMinimumPDFVersion("1.5");
    writer.write();
}

/// Returns its name, which no source is likely to have, even one that Dragoman wrote.
std::string addResource(Object& resources, const char* kind, const Object& value) {
    Object own = copyOf(resources.getKey(kind));
    std::string name;
    for (std::size_t i = own.getKeys().size(); name.empty() || own.hasKey(name); ++i)
        name = fmt::format("/Added{}", i);
    own.replaceKey(name, value);
    resources.replaceKey(kind, own);
    return name;
}

std::string drawing(const Object& form, const Matrix& matrix, Object& resources) {
    return fmt::format("q {}cm {} Do Q\n", operandsOf(matrix), addResource(resources, "/XObject", form));
}

/// Takes the source's text out of the pages, and keeps what cutouts need of it.
class Eraser {
public:
    Eraser(QPDF& file, const Plan& plan) : plan_(plan), interpreter_(file) {
        for (const SheetPlan& sheet : plan.sheets) sheets_.emplace(sheet.page, &sheet);
        for (const Cutout& cutout : plan.cutouts)
            for (const std::uint32_t id : cutout.glyphs) sources_[{plan.sheets.at(cutout.sheet).page, id}];
    }

    Content erase(const Object& page, int number) {
        std::unordered_set<std::uint32_t> glyphs;
        Removals removals;
        const SheetPlan* scan = nullptr;
        for (auto [each, end] = sheets_.equal_range(number); each != end; ++each) {
            const SheetPlan& sheet = *each->second;
            glyphs.insert(sheet.glyphs.begin(), sheet.glyphs.end());
            removals.shapes.insert(sheet.shapes.begin(), sheet.shapes.end());
            if (sheet.isScan) scan = &sheet;
        }
        const auto isUnderPatch = [&](const Glyph& glyph) {
            const Box box = scan->toPage.inverse()(glyph.box());
            return std::ranges::any_of(scan->patches,
                                       [&](const auto& patch) { return patch.box.holdsCentreOf(box); });
        };
        removals.hasGlyph = [&](const Glyph& glyph, const GlyphSource& source) {
            if (const auto wanted = sources_.find({number, glyph.id}); wanted != sources_.end())
                wanted->second = source;
            return glyphs.contains(glyph.id) ||
                   (scan != nullptr && (glyph.isHidden != 0 || isUnderPatch(glyph)));
        };
        return interpreter_.without(page, removals);
    }

    /// The content that draws cutouts in their own fonts.
    std::string drawn(const std::vector<Overlay::Move>& moves, const Matrix& toContent, Object& resources) {
        std::map<std::string, std::string> fonts;
        std::string content;
        for (const Overlay::Move& move : moves) {
            const Cutout& cutout = plan_.cutouts[move.cutout];
            const SheetPlan& sheet = plan_.sheets[cutout.sheet];
            content += "q ";
            for (const int shift : {16, 8, 0})
                content += operandOf((cutout.colour >> shift & 255) / 255.0) + " ";
            content += "rg BT\n";
            for (const std::uint32_t id : cutout.glyphs) {
                GlyphSource& source = sources_.at({sheet.page, id});
                if (source.bytes.empty() || !source.font.isDictionary()) continue;
                std::string& name = fonts[source.font.unparse()];
                if (name.empty()) name = addResource(resources, "/Font", source.font);
                content += fmt::format(
                    "{} 1 Tf {}Tm {} Tj\n", name,
                    operandsOf(source.toPage.then(sheet.toPage.inverse()).then(move.toPage).then(toContent)),
                    Object::newString(source.bytes).unparseBinary());
            }
            content += "ET Q\n";
        }
        return content;
    }

private:
    const Plan& plan_;
    Interpreter interpreter_;
    std::multimap<int, const SheetPlan*> sheets_;
    std::map<std::pair<int, std::uint32_t>, GlyphSource> sources_;  // by page and id
};

/// The page grows to the left, so that links, fields and destinations keep their places in the translation.
void addSourceBeside(Object& page, const View& view, int turns, Content& content, QPDF& file) {
    const Matrix toContent = view.fromContent.inverse();
    Box shown = toContent(view.visible);
    Object source = Object::newStream(&file, contentOf(page));
    source.getDict().replaceKey("/Subtype", Object::newName("/Form"));
    source.getDict().replaceKey("/BBox", rectangleOf(shown));
    source.getDict().replaceKey("/Resources", copyOf(page.getKey("/Resources")));
    const Matrix upright = view.fromContent.then(Matrix::turning(turns, view.width, view.height));
    const Matrix aside = upright.then(Matrix::shift(-upright(shown).width(), 0)).then(upright.inverse());
    content.data = drawing(source, aside, content.resources) +
                   fmt::format("q {} {} {} {} re W n\n{}Q\n", operandOf(shown.left), operandOf(shown.top),
                               operandOf(shown.width()), operandOf(shown.height()), content.data);
    shown.add(aside(shown));
    page.replaceKey("/MediaBox", rectangleOf(shown));
    for (const char* key : {"/CropBox", "/TrimBox", "/BleedBox", "/ArtBox"}) page.removeKey(key);
}

void turn(Object& page, int turns) {
    page.replaceKey("/Rotate", Object::newInteger(90LL * ((View(page).turns + turns) % 4)));
}

void printWith(QPDF& file, const Plan& plan, const std::vector<View>& views, const Overlay& overlay) {
    std::vector<Object> pages = file.getAllPages();
    setProperties(file, plan.labels, plan.isBilingual ? "" : plan.language);
    Annotations annotations(pages);
    for (const auto& [id, place] : overlay.anchors) annotations.move(id, place.page, place.boxes);
    Eraser eraser(file, plan);
    std::vector<Content> contents;
    contents.reserve(pages.size());
    for (std::size_t i = 0; i < pages.size(); ++i)
        contents.push_back(eraser.erase(pages[i], static_cast<int>(i) + 1));
    QPDF texts;
    texts.processMemoryFile("overlay", overlay.pdf.data(), overlay.pdf.size());
    for (std::size_t i = 0; i < pages.size(); ++i) {
        Content content = std::move(contents[i]);
        const Matrix toContent = views[i].fromContent.inverse();
        Object form = QPDFPageObjectHelper(texts.getAllPages().at(i)).getFormXObjectForPage(false);
        form.getDict().removeKey("/Group");
        content.data += drawing(file.copyForeignObject(form),
                                Matrix{1, 0, 0, -1, 0, views[i].height}.then(toContent), content.resources);
        content.data += eraser.drawn(overlay.moves[i], toContent, content.resources);
        const int turns = i < plan.turns.size() ? plan.turns[i] : 0;
        if (plan.isBilingual) addSourceBeside(pages[i], views[i], turns, content, file);
        if (turns != 0) turn(pages[i], turns);
        pages[i].replaceKey("/Contents", Object::newStream(&file, content.data));
        pages[i].replaceKey("/Resources", content.resources);
        // A picture of the source's page, and another program's own copy of it.
        for (const char* key : {"/Thumb", "/PieceInfo"}) pages[i].removeKey(key);
    }
    printFile(file);
}

}  // namespace

void print(std::string_view bytes) {
    if (std::fwrite(bytes.data(), 1, bytes.size(), stdout) != bytes.size())
        throw Error("its result was cut off");
}

void printByPlan(QPDF& file, Plan plan) {
    const Shaper shaper(plan);
    std::vector<Measures> measures;
    for (const Text& text : plan.texts) {
        measures.push_back(shaper.measure(text));
        if (measures.back().missing != 0) return print(encoded(Outcome{measures.back().missing}));
    }
    const std::vector<SetFrame> frames = fit(plan, measures);
    measures = std::vector<Measures>();
    Outcome outcome{.scales = std::vector<double>(plan.texts.size(), 1)};
    for (std::size_t i = 0; i < frames.size(); ++i)
        if (double& scale = outcome.scales[plan.frames[i].text]; !frames[i].lines.empty())
            scale = std::min(scale, frames[i].scale);
    file.pushInheritedAttributesToPage();
    const std::vector<View> views(file.getAllPages().begin(), file.getAllPages().end());
    const Overlay overlay = drawOverlay(plan, views, shaper, frames);
    // qpdf has a use for their memory.
    plan.texts = std::vector<Text>();
    plan.frames = std::vector<Frame>();
    returnFreedMemory();
    print(encoded(outcome));
    printWith(file, plan, views, overlay);
}

void printTurned(QPDF& file, const std::vector<TurnedPage>& pages) {
    file.pushInheritedAttributesToPage();
    Object tree = file.makeIndirectObject(Object::parse("<< /Type /Pages /Kids [] >>"));
    for (const TurnedPage& each : pages) {
        Object page = copyOf(file.getAllPages().at(each.page - 1));
        turn(page, each.turns);
        page.removeKey("/Annots");
        page.replaceKey("/Parent", tree);
        tree.getKey("/Kids").appendItem(file.makeIndirectObject(page));
    }
    tree.replaceKey("/Count", Object::newInteger(std::ssize(pages)));
    file.getRoot().replaceKey("/Pages", tree);
    for (const char* key : {"/Outlines", "/Names", "/StructTreeRoot", "/AcroForm"})
        file.getRoot().removeKey(key);
    file.updateAllPagesCache();
    printFile(file);
}

}  // namespace dragoman::pdf
