#include "app/gui/parts/flag_reasons.h"

#include "app/gui/parts/wording.h"

namespace dragoman::gui {
namespace {

constexpr qsizetype maxQuotationLength = 60;

QString quoted(TextSpan span, std::string_view text) {
    const QString words = textOf(std::string(span.in(text))).simplified();
    return "“" + (words.size() > maxQuotationLength ? words.left(maxQuotationLength) + "…" : words) + "”";
}

}  // namespace

QStringList reasonsFor(const Translation& translation, std::string_view source) {
    QStringList reasons;
    for (const Flag flag : translation.flags) {
        QStringList places;
        for (const FlagSpan& span : translation.flagSpans)
            if (span.flag == flag)
                places +=
                    span.source.empty() ? quoted(span.target, translation.text) : quoted(span.source, source);
        QString reason = textOf(std::string(explanationOf(flag)));
        if (!places.empty()) reason.replace(reason.size() - 1, 1, ": " + places.join(", ") + ".");
        reasons += reason;
    }
    return reasons;
}

}  // namespace dragoman::gui
