#include "engine/api/translation.h"

#include <utility>

namespace dragoman {

void Translation::flag(const FlagSpan& span) {
    flags.insert(span.flag);
    if (!span.source.empty() || !span.target.empty()) flagSpans.push_back(span);
}

void Translation::unflag(Flag flag) {
    flags.erase(flag);
    std::erase_if(flagSpans, [&](const FlagSpan& each) { return each.flag == flag; });
}

FlagSpans Translation::spansOfFlags(std::string_view source) const {
    FlagSpans spans = flagSpans;
    for (const Flag each : flags)
        if (std::ranges::count(flagSpans, each, &FlagSpan::flag) == 0)
            spans.push_back({each, {0, source.size()}, {0, text.size()}});
    std::ranges::stable_sort(spans, {}, &FlagSpan::flag);
    return spans;
}

std::string assemble(std::string_view source, std::span<const Segment> segments,
                     std::span<const SharedTranslation> sentences) {
    std::string text;
    std::size_t copied = 0;
    for (std::size_t i = 0; i < segments.size(); ++i) {
        const TextSpan gap{std::exchange(copied, segments[i].end), segments[i].begin};
        text.append(segments[i].joining(gap.in(source))).append(sentences[i]->text);
    }
    return text.append(source.substr(copied));
}

Translation combine(std::string_view segment, std::span<const Segment> parts,
                    std::span<const Translation> translations) {
    Translation whole;
    std::size_t copied = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const Translation& part = translations[i];
        whole.text +=
            parts[i].joining(TextSpan{std::exchange(copied, parts[i].end), parts[i].begin}.in(segment));
        for (const Link& link : part.alignment)
            whole.alignment.push_back(
                {link.source.shifted(parts[i].begin), link.target.shifted(whole.text.size())});
        for (const auto& [flag, source, target] : part.spansOfFlags(parts[i].in(segment)))
            whole.flag({flag, source.shifted(parts[i].begin), target.shifted(whole.text.size())});
        whole.text += part.text;
        std::ranges::copy(part.hypothesis.tokens, std::back_inserter(whole.hypothesis.tokens));
        std::ranges::copy(part.hypothesis.logProbabilities,
                          std::back_inserter(whole.hypothesis.logProbabilities));
        whole.sourceTokens += part.sourceTokens;
    }
    whole.text += segment.substr(copied);
    return whole;
}

Translation chain(const Translation& first, Translation onward) {
    // The text in the middle is never shown, so spans in it go over to the outer texts.
    const auto across = [](const std::vector<Link>& links, TextSpan span, TextSpan Link::*from,
                           TextSpan Link::*to) {
        TextSpan found;
        for (const Link& link : links)
            if ((link.*from).overlaps(span)) found = found.with(link.*to);
        return found;
    };
    for (const auto& [flag, middle, target] : std::exchange(onward.flagSpans, {}))
        onward.flag({flag, across(first.alignment, middle, &Link::target, &Link::source), target});
    for (const auto& [flag, source, middle] : first.flagSpans)
        onward.flag({flag, source, across(onward.alignment, middle, &Link::source, &Link::target)});
    onward.flags.insert(first.flags.begin(), first.flags.end());
    onward.sourceTokens = first.sourceTokens;
    for (Alternative& other : onward.alternatives)
        if (other.whole) other.whole = std::make_shared<Translation>(chain(first, *other.whole));
    for (const Link& link : std::exchange(onward.alignment, {})) {
        const auto shared = [&](const Link& earlier) {
            return earlier.target.overlaps(link.source)
                       ? std::min(earlier.target.end, link.source.end) -
                             std::max(earlier.target.begin, link.source.begin)
                       : 0;
        };
        const auto best = std::ranges::max_element(first.alignment, {}, shared);
        if (best != first.alignment.end() && shared(*best) > 0)
            onward.alignment.push_back({best->source, link.target});
    }
    return onward;
}

}  // namespace dragoman
