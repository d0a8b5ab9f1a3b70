#include "engine/documents/filters/laid_out_pdf.h"

#include <re2/re2.h>

#include <set>
#include <sstream>
#include <utility>

#include "engine/documents/inline/typography.h"
#include "engine/documents/markup/tag.h"
#include "engine/documents/pdf/layout/planning.h"
#include "engine/documents/pdf/protocol/messages.h"
#include "engine/documents/pdf/recovery.h"
#include "engine/documents/pdf/tools.h"
#include "platform/memory.h"

namespace dragoman {
namespace {

/// A paragraph whose styles and objects have the indices of its runs as their markup.
class PdfPassage {
public:
    explicit PdfPassage(const PdfParagraph& paragraph) : runs_(paragraph.runs) {
        PassageBuilder builder;
        std::int64_t anchor = 0;
        for (std::size_t i = 0; i < runs_.size(); ++i) {
            if (const std::int64_t own = runs_[i].look.anchor; own != anchor) {
                if (anchor != 0) builder.close();
                if (own != 0)
                    builder.open({.open = std::to_string(i), .isUnique = true, .emphasis = {.isLink = true}});
                anchor = own;
            }
            runs_[i].cutout ? addCutout(builder, i) : addText(builder, i);
        }
        passage = builder.finish();
        passage.boxes = paragraph.boxes;
        passage.unsureWords = paragraph.unsureWords;
        const auto longest = std::ranges::max_element(
            runs_, {}, [](const PdfRun& each) { return each.cutout ? 0 : each.text.size(); });
        plain_ = {"", longest->isBold, longest->isItalic, false, longest->look};
        plain_.look.anchor = 0;
    }

    std::vector<PdfRun> runsOf(const TextCells& cells) const {
        std::vector<PdfRun> runs;
        for (const TextCell& cell : cells) {
            if (cell.isInlineObject()) {
                std::istringstream indices(passage.inlineObjects[cell.inlineObject].markup);
                for (std::size_t i = 0; indices >> i;)
                    runs.emplace_back(runs_[i]).text = utf8Of(objectCharacter);
            } else if (cell.character != objectCharacter) {
                PdfRun look = lookOf(cell.style);
                // A space is marked only between words that are.
                if (cell.character == ' ' &&
                    (&cell == &cells.back() || lookOf((&cell)[1].style).look != look.look)) {
                    look.look.isUnderlined = look.look.isStruck = false;
                    look.look.anchor = 0;
                    look.look.highlight = pdf::noColour;
                }
                if (runs.empty() || !runs.back().looksLike(look)) runs.push_back(look);
                // A tab is shown as a wide space only after a heading.
                if (cell.character != '\t' || !runs.back().text.ends_with(' '))
                    runs.back().text += cell.character < ' ' ? " " : utf8Of(cell.character);
                if (cell.character == '\t' && &cell != cells.data() && lookOf((&cell)[-1].style).isBold)
                    runs.back().text.insert(runs.back().text.size() - 1, "\u2002");
            }
        }
        return runs;
    }

    Passage passage;

private:
    void addText(PassageBuilder& builder, std::size_t i) const {
        if (trimmed(runs_[i].text).empty()) return builder.addText(runs_[i].text);
        const auto like =
            std::ranges::find_if(runs_, [&](const PdfRun& each) { return each.looksLike(runs_[i]); });
        builder.open({.open = std::to_string(like - runs_.begin()),
                      .holdsOnlyText = true,
                      .emphasis = {like->isBold, like->isItalic}});
        // On a form, each label before a blank is translated by itself.
        static const RE2 blank(R"((:) *(_{3,}) *)");
        std::string text = runs_[i].text;
        RE2::GlobalReplace(&text, blank, "\\1\t\\2\t");
        builder.addText(text);
        builder.close();
    }

    void addCutout(PassageBuilder& builder, std::size_t i) const {
        const PdfRun& run = runs_[i];
        const bool isMark = run.isRaised && i > 0 && !runs_[i - 1].text.ends_with(' ');
        // So is each label of a box to tick.
        const bool isBox =
            countCharacters(trimmed(run.text)) == 1 && isOneOf(characterAt(run.text, 0), U"☐☑☒□■◻○◯●");
        if (isBox) builder.addText("\t");
        builder.add({.kind = isMark ? InlineObject::Kind::Closing : InlineObject::Kind::Object,
                     .markup = fmt::format("{} ", i),
                     .shown = std::string(trimmed(run.text))});
        if (isBox || run.text.ends_with(' ')) builder.addText(isBox ? "\t" : " ");
    }

    PdfRun lookOf(int style) const {
        if (style == 0) return plain_;
        const PdfRun& run = runs_[std::stoul(passage.styles[style].open)];
        if (!run.cutout) return {"", run.isBold, run.isItalic, false, run.look};
        PdfRun look = plain_;
        look.look.anchor = run.look.anchor;
        return look;
    }

    const std::vector<PdfRun>& runs_;
    PdfRun plain_;
};

/// As "sin" and "max" are in a formula on a line of its own.
bool hasOnlySymbols(const PdfParagraph& paragraph) {
    const auto isSymbol = [](std::string_view word) {
        return weightedLength(word) < 2 ||
               isAmong(word, "sin cos tan cot log ln exp max min lim det mod inf sup arg dim gcd dx dy dt");
    };
    bool hasFormula = false;
    for (const PdfRun& run : paragraph.runs) {
        hasFormula |= run.cutout && !run.isRaised;
        for (const TextSpan& word : run.cutout ? std::vector<TextSpan>() : wordsOf(run.text))
            if (hasLetter(word.in(run.text)) && !isSymbol(word.in(run.text))) return false;
    }
    // Such as the letters of stacked words, read across.
    std::set<char32_t> letters;
    const std::string text = pdf::textOf(paragraph.runs);
    std::ranges::copy_if(charactersOf(text), std::inserter(letters, letters.end()), isLetter);
    return hasFormula || text.empty() || (letters.size() == 1 && !isUnspaced(*letters.begin()));
}

void tellOfProperties(const pdf::Properties& properties, Pass& pass) {
    if (properties.isSigned)
        pass.notice("the source is signed, and that signature is void in the translation");
    if (properties.isTagged)
        pass.notice("the translation is not tagged for screen readers, as its source is");
    if (properties.isArchival) pass.notice("the translation is not PDF/A, as its source is");
}

[[noreturn]] void refuseMissingFont(char32_t character) {
    const bool isEastAsian = (character >= 0x2E80 && character <= 0xD7FF && !isPictograph(character)) ||
                             (character >= 0xF900 && character <= 0xFFEF && isUnspaced(character)) ||
                             character >= 0x20000;
    throw Error("needs a font that has \"{}\" (U+{:04X}); install the package {}", utf8Of(character),
                static_cast<std::uint32_t>(character),
                isEastAsian               ? "fonts-noto-cjk"
                : isPictograph(character) ? "fonts-noto-color-emoji"
                                          : "fonts-noto-core");
}

void tellOfSizes(const std::vector<double>& scales, const std::vector<Paragraph>& sources, Pass& pass) {
    std::set<int> pages;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        pass.scales.emplace_back(sources[i].text, scales.at(i));
        if (scales[i] < minReadableScale) pages.insert(sources[i].boxes.front().page);
    }
    if (!pages.empty())
        pass.notice(fmt::format("to fit, some text on {} is under {:.0f}% of its size",
                                pdf::listOfPages({pages.begin(), pages.end()}), 100 * minReadableScale));
}

}  // namespace

std::string laidOut(std::string_view bytes, const PdfText& source, bool turnsUpright, Pass& pass) {
    for (const std::string& notice : source.notices) pass.notice(notice);
    tellOfProperties(source.properties, pass);
    pdf::Planner planner(source);
    std::vector<Paragraph> replaced;
    for (const PdfParagraph& paragraph : source.paragraphs) {
        if (hasOnlySymbols(paragraph)) {
            planner.keep(paragraph);
            continue;
        }
        PdfPassage own(paragraph);
        pass.place = fmt::format("page {}", paragraph.boxes.front().page);
        const std::optional<TextCells> cells = pass.translate(own.passage);
        if (!cells || plainTextOf(own.passage, *cells) == plainTextOf(own.passage, own.passage.cells)) {
            planner.keep(paragraph);
            continue;
        }
        planner.replace(paragraph, own.runsOf(*cells));
        const Typography typography(own.passage);
        replaced.push_back(
            {.text = typography.isPlain() ? own.passage.text : typography.removedFrom(own.passage).text,
             .boxes = paragraph.boxes});
    }
    pass.place = "title, bookmarks and notes";
    std::vector<std::string> labels;
    for (std::string label : source.properties.labels) {
        std::ranges::replace(label, '\r', '\n');
        labels.push_back(isUtf8(label) ? pass.rewriteLabel(label).value_or("") : "");
    }
    if (pass.isDry) return {};

    pdf::Plan plan = planner.finish(pass.turns());
    plan.language = pass.direction.to;
    plan.isRightToLeft = pass.isIntoRightToLeft();
    plan.isBilingual = pass.isBilingual;
    plan.labels = std::move(labels);
    for (const auto& sheet : source.sheets)
        if (turnsUpright) plan.turns.push_back(sheet->turns);
    ChildInput request{pdf::encoded(std::exchange(plan, {})), bytes};
    // The child needs as much again.
    returnFreedMemory();
    const std::string answer = pdf::answerOfPdfTool("write", std::move(request), pass.stop);
    std::string_view result = answer;
    const auto outcome = pdf::decoded<pdf::Outcome>(result);
    if (outcome.missing != 0) refuseMissingFont(outcome.missing);
    tellOfSizes(outcome.scales, replaced, pass);
    return std::string(result);
}

}  // namespace dragoman
