#include "engine/pipeline/term_rescorer.h"

#include "engine/language/language_rules.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// In nats: the surprise at a term, or at its first token, and at the token after it. docs/quality.md says how
// they were chosen.
constexpr double maxSurpriseAsVerb = 7;
constexpr double maxSurprise = 14;
// Beyond that of the term alone, since a rare word surprises anywhere.
constexpr double maxExtraSurprise = 9;

SearchRequest scoring(const Model& model, const Tokens& text, Tokens target) {
    SearchRequest request = model.requestFor(text);
    request.maxTokens = static_cast<int>(target.size());
    request.forced = std::move(target);
    return request;
}

enum class Role { Unknown, Noun, Verb };

/// As far as the words beside it show.
Role roleOf(TextSpan term, std::string_view source, const LanguageRules& rules) {
    const std::string_view before = source.substr(0, skipBack(source, term.begin, isSpace));
    const std::string last = lowerCase(before.substr(skipBack(before, before.size(), isLetter)));
    if (rules.determiners.contains(last) || characterBefore(source, term.begin) == '-' ||
        characterAt(source, term.end) == '-')
        return Role::Noun;
    const std::string_view after = source.substr(skipForward(source, term.end, isSpace));
    const bool isCommand =
        !hasLetter(before) && rules.determiners.contains(after.substr(0, skipForward(after, 0, isLetter)));
    return isCommand || rules.verbCues.contains(last) ? Role::Verb : Role::Unknown;
}

}  // namespace

TermRescorer::TermRescorer(const Model& model, std::string_view source, const Tokens& plainText,
                           const Hypothesis& answer, std::span<const PlacedTerm> terms) {
    if (std::ssize(plainText) > model.maxTextTokens()) return;
    for (const auto& [constraint, tokens] : terms) {
        const Role role = roleOf(constraint->source, source, LanguageRules::of(model.direction().from));
        if (role == Role::Noun) continue;
        if (requests_.empty()) requests_.push_back(scoring(model, plainText, answer.tokens));
        const auto first = answer.tokens.begin() + static_cast<std::ptrdiff_t>(tokens.begin);
        requests_.push_back(scoring(model, model.sourceTokenizer().encode(constraint->source.in(source)),
                                    {first, first + static_cast<std::ptrdiff_t>(tokens.size())}));
        trials_.push_back({constraint->source, tokens, role == Role::Verb});
    }
    scores_.resize(requests_.size());
}

bool TermRescorer::take(std::size_t request, const Hypothesis& scored) {
    scores_[request] = scored.logProbabilities;
    return ++answers_ == requests_.size();
}

std::vector<TextSpan> TermRescorer::misfits() const {
    const auto surpriseAt = [](const std::vector<float>& scores, TextSpan tokens) {
        double surprise = 0;
        for (std::size_t i = tokens.begin; i < std::min(tokens.end, scores.size()); ++i)
            surprise -= scores[i];
        return surprise;
    };
    std::vector<TextSpan> found;
    for (std::size_t i = 0; i < trials_.size(); ++i) {
        const auto& [source, tokens, isLikelyVerb] = trials_[i];
        const double after = surpriseAt(scores_[0], {tokens.end, tokens.end + 1});
        const double surprise = surpriseAt(scores_[0], {tokens.begin, tokens.begin + 1}) + after;
        const double whole = surpriseAt(scores_[0], tokens) + after;
        const double extra = whole - surpriseAt(scores_[i + 1], {0, tokens.size()});
        if (isLikelyVerb ? whole > maxSurpriseAsVerb : surprise > maxSurprise && extra > maxExtraSurprise)
            found.push_back(source);
    }
    return found;
}

}  // namespace dragoman
