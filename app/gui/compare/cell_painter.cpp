#include "app/gui/compare/cell_painter.h"

#include <QPainter>

#include "app/gui/parts/marked_text.h"
#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "engine/text/unicode.h"
#include "platform/error.h"

namespace dragoman::gui {
namespace {

constexpr int sideMargin = 12;
constexpr int topMargin = 7;
constexpr int paragraphGap = 3;
// More would take long to lay out, and be taller than the view. An export has all of it.
constexpr std::size_t maxShownBytes = 4000;
constexpr std::size_t maxKeptLayouts = 1000;
constexpr float surestShaded = 0.4F;

std::string_view shownPartOf(std::string_view text) {
    if (text.size() <= maxShownBytes) return text;
    std::size_t end = maxShownBytes + 1;
    previousCharacter(text, end);
    return text.substr(0, end);
}

CellPainter::Paragraph paragraphOf(std::string_view text, const std::string& language, const QFont& font,
                                   const QColor& colour) {
    const QString shown = textOf(std::string(shownPartOf(text))) + (text.size() > maxShownBytes ? "…" : "");
    auto layout = std::make_unique<QTextLayout>(shown, font);
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    option.setTextDirection(directionOf(language, shown));
    option.setAlignment(option.textDirection() == Qt::RightToLeft ? Qt::AlignRight : Qt::AlignLeft);
    layout->setTextOption(option);
    layout->setCacheEnabled(true);
    return {std::move(layout), colour};
}

}  // namespace

Qt::LayoutDirection directionOf(const std::string& language, const QString& text) {
    const QLocale locale(textOf(language));
    if (!language.empty() && locale.language() != QLocale::C) return locale.textDirection();
    return text.isRightToLeft() ? Qt::RightToLeft : Qt::LeftToRight;
}

CellPainter::Paragraph CellPainter::translationOf(const Cell& cell,
                                                  const QStyleOptionViewItem& option) const {
    Paragraph paragraph = paragraphOf(cell.text, table_.comparison().text->direction.to, option.font,
                                      option.palette.text().color());
    const std::string_view shown = shownPartOf(cell.text);
    QTextCharFormat differing = boldFormat();
    differing.setFontUnderline(true);
    paragraph.layout->setFormats(marksOf(cell.differing, shown, differing));
    // Shading is drawn as a selection, since a format within a word would break the joining of its letters.
    for (const auto& [span, probability] : cell.confidence) {
        if (!shadesDoubt_ || probability > surestShaded || span.begin >= shown.size()) continue;
        QTextCharFormat shade;
        shade.setBackground(mixed(option.palette.base().color(), warningColour(option.palette),
                                  0.12F + 0.8F * (surestShaded - probability)));
        paragraph.shading += marksOf({&span, 1}, shown, shade);
    }
    return paragraph;
}

const std::vector<CellPainter::Paragraph>& CellPainter::paragraphsOf(const QStyleOptionViewItem& option,
                                                                     const QModelIndex& index) const {
    if (layouts_.size() > maxKeptLayouts) layouts_.clear();
    std::vector<Paragraph>& paragraphs = layouts_[{index.row(), index.column(), option.rect.width()}];
    if (paragraphs.empty()) paragraphs = layOut(option, index);
    return paragraphs;
}

std::vector<CellPainter::Paragraph> CellPainter::layOut(const QStyleOptionViewItem& option,
                                                        const QModelIndex& index) const {
    const ParallelText& text = *table_.comparison().text;
    const QColor ink = option.palette.text().color();
    const QColor quiet = quietColour(option.palette);
    QFont small = option.font;
    small.setPointSizeF(0.9 * small.pointSizeF());
    std::vector<Paragraph> paragraphs;
    if (index.column() == 0) {
        paragraphs.push_back(
            paragraphOf(text.sources[table_.rowAt(index)], text.direction.from, option.font, ink));
        if (!text.references.empty())
            paragraphs.push_back(
                paragraphOf(text.references[table_.rowAt(index)], text.direction.to, small, quiet));
    } else if (const Cell* cell = table_.cellAt(index)) {
        paragraphs.push_back(translationOf(*cell, option));
        std::string remark =
            cell->chrf ? fmt::format("chrF {:.1f} · BLEU {:.1f}   ", *cell->chrf, *cell->bleu) : "";
        for (const Flag flag : cell->flags) remark += fmt::format("⚠\u00A0{}  ", nameOf(flag));
        if (!remark.empty()) paragraphs.push_back(paragraphOf(remark, "en", small, quiet));
    } else {
        paragraphs.push_back(paragraphOf(index.data().toString().toStdString(), "en", option.font, quiet));
    }
    qreal top = topMargin;
    for (const Paragraph& paragraph : paragraphs) {
        paragraph.layout->beginLayout();
        for (QTextLine line; (line = paragraph.layout->createLine()).isValid(); top += line.height()) {
            line.setLineWidth(std::max(option.rect.width() - 2 * sideMargin, 20));
            line.setPosition({sideMargin, top});
        }
        paragraph.layout->endLayout();
        top += paragraphGap;
    }
    return paragraphs;
}

void CellPainter::paint(QPainter* painter, const QStyleOptionViewItem& option,
                        const QModelIndex& index) const {
    painter->save();
    painter->setClipRect(option.rect);
    if (option.state.testFlag(QStyle::State_Selected))
        painter->fillRect(option.rect, selectedColour(option.palette));
    for (const Paragraph& paragraph : paragraphsOf(option, index)) {
        painter->setPen(paragraph.colour);
        paragraph.layout->draw(painter, option.rect.topLeft(), paragraph.shading);
    }
    painter->restore();
}

QSize CellPainter::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    return {option.rect.width(),
            static_cast<int>(std::ceil(paragraphsOf(option, index).back().layout->boundingRect().bottom())) +
                topMargin};
}

}  // namespace dragoman::gui
