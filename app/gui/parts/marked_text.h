#pragma once

#include <QPalette>
#include <QTextLayout>
#include <memory>
#include <span>

#include "engine/text/text_span.h"

namespace dragoman::gui {

using Marks = QList<QTextLayout::FormatRange>;

/// A text, and how parts of it are to look.
struct MarkedText {
    QString text;
    Marks marks;

    /// Wrapped to that width, with its first line at the origin.
    std::unique_ptr<QTextLayout> laidOut(const QFont& font, int width) const;
};

Marks marksOf(std::span<const TextSpan> spans, std::string_view text, const QTextCharFormat& format);
QTextCharFormat boldFormat();
/// For the words that a flag is about.
QTextCharFormat flagFormat(const QPalette& palette);

/// With the words that `other` lacks in bold.
MarkedText withDifferences(const QString& text, const QString& other);

/// For a label: rich text in which those spans are bold and underlined, and all else is only text.
QString markedHtml(std::string_view text, std::span<const TextSpan> spans);

}  // namespace dragoman::gui
