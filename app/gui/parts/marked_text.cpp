#include "app/gui/parts/marked_text.h"

#include "app/gui/parts/style.h"
#include "app/gui/parts/wording.h"
#include "engine/metrics/differences.h"
#include "engine/text/unicode.h"

namespace dragoman::gui {

std::unique_ptr<QTextLayout> MarkedText::laidOut(const QFont& font, int width) const {
    auto layout = std::make_unique<QTextLayout>(text, font);
    QTextOption option(text.isRightToLeft() ? Qt::AlignRight | Qt::AlignAbsolute : Qt::AlignLeft);
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout->setTextOption(option);
    layout->setFormats(marks);
    layout->beginLayout();
    qreal top = 0;
    for (QTextLine line; (line = layout->createLine()).isValid(); top += line.height()) {
        line.setLineWidth(std::max(width, 20));
        line.setPosition({0, top});
    }
    layout->endLayout();
    return layout;
}

Marks marksOf(std::span<const TextSpan> spans, std::string_view text, const QTextCharFormat& format) {
    const auto unitsTo = [&](std::size_t end) {
        return static_cast<int>(countUtf16Units(text.substr(0, end)));
    };
    Marks marks;
    for (const TextSpan& span : spans)
        if (span.begin < text.size())
            marks.append({unitsTo(span.begin), unitsTo(span.end) - unitsTo(span.begin), format});
    return marks;
}

QTextCharFormat boldFormat() {
    QTextCharFormat format;
    format.setFontWeight(QFont::Bold);
    return format;
}

QTextCharFormat flagFormat(const QPalette& palette) {
    QTextCharFormat format;
    format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
    format.setUnderlineColor(warningColour(palette));
    return format;
}

MarkedText withDifferences(const QString& text, const QString& other) {
    const std::string own = text.toStdString();
    return {text, marksOf(differencesAmong({own, other.toStdString()}).spans.front(), own, boldFormat())};
}

QString markedHtml(std::string_view text, std::span<const TextSpan> spans) {
    const auto escaped = [&](TextSpan part) { return textOf(std::string(part.in(text))).toHtmlEscaped(); };
    QString html;
    std::size_t done = 0;
    for (const TextSpan& span : spans)
        html += escaped({std::exchange(done, span.end), span.begin}) + "<b><u>" + escaped(span) + "</u></b>";
    return html + escaped({done, text.size()});
}

}  // namespace dragoman::gui
