#include "engine/documents/markup/rewriter.h"

namespace dragoman {

void Rewriter::replace(TextSpan span, std::string text) {
    if (span.empty() || text == current(span)) return;
    edits_.erase(edits_.lower_bound(span.begin), edits_.lower_bound(span.end));
    edits_.emplace(span.begin, Edit{span.end, std::move(text)});
}

bool Rewriter::isReplaced(std::size_t offset) const {
    const auto next = edits_.upper_bound(offset);
    return next != edits_.begin() && std::prev(next)->second.end > offset;
}

std::string Rewriter::current(TextSpan span) const {
    std::string text;
    for (auto edit = edits_.lower_bound(span.begin); edit != edits_.end() && edit->first < span.end; ++edit) {
        text.append(TextSpan{std::min(span.begin, edit->first), edit->first}.in(source_))
            .append(edit->second.text);
        span.begin = std::min(edit->second.end, span.end);
    }
    return text.append(span.in(source_));
}

}  // namespace dragoman
