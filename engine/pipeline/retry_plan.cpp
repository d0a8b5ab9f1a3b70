#include "engine/pipeline/retry_plan.h"

#include <set>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

// docs/quality.md says how these were chosen.
constexpr double retriedDoubt = 0.6;
constexpr double clearMeanGain = 0.1;
constexpr double clearTotalGain = 0.5;

bool hasFlag(const Candidate& candidate, Flag flag) {
    return candidate.translation.flags.contains(flag);
}

/// Both, since the mean favours an answer that runs on in set phrases, and the total a short one.
bool isClearlyLikelier(const Candidate& retry, const Candidate& best, double usualScore) {
    if (retry.tokens == 0 || best.tokens == 0) return false;
    const double meanGain = retry.logProbability / retry.tokens - best.logProbability / best.tokens;
    const double totalGain =
        retry.logProbability - best.logProbability - usualScore * (retry.tokens - best.tokens);
    return meanGain > clearMeanGain && totalGain > clearTotalGain;
}

/// Whether a retry still has all the words that were taken for an addition, only in another order.
bool onlyMovesAddition(const Candidate& retry, const Candidate& best) {
    const auto wordsIn = [](std::string_view text) {
        std::multiset<std::string> words;
        for (const TextSpan& word : wordsOf(text)) words.insert(lowerCase(word.in(text)));
        return words;
    };
    if (hasFlag(retry, Flag::Addition)) return false;
    const std::string& text = best.translation.text;
    const auto before = wordsIn(text);
    const auto after = wordsIn(retry.translation.text);
    const auto stays = [&](const std::string& word) { return after.count(word) >= before.count(word); };
    return std::ranges::any_of(best.translation.flagSpans, [&](const FlagSpan& each) {
        return each.flag == Flag::Addition && !each.target.empty() && after.size() + 1 >= before.size() &&
               std::ranges::all_of(wordsIn(each.target.in(text)), stays);
    });
}

}  // namespace

std::optional<TaskStage> nextStage(TaskStage last, const Candidate& best, const RetryFacts& facts) {
    const bool hasFault = best.faults() > 0;
    const bool isDoubtWorthIt = facts.isShort || facts.gainsByBeam;
    const bool hasWrongWords = std::ranges::any_of(best.translation.flags, [](Flag each) {
        return each == Flag::Addition || each == Flag::Repetition || each == Flag::Length ||
               each == Flag::Empty || each == Flag::CutOff;
    });
    // A made-up sentence may happen to have the right length.
    const bool seemsMadeUp = best.lacksNumber && hasFlag(best, Flag::LowConfidence);
    if (last < TaskStage::Framed && facts.isShort && (hasWrongWords || seemsMadeUp)) return TaskStage::Framed;
    if (last < TaskStage::Beam && !hasFault && isDoubtWorthIt && (best.doubt > retriedDoubt || best.mayOmit))
        return TaskStage::Beam;
    if (last < TaskStage::Choices && hasFault) return TaskStage::Choices;
    if (last < TaskStage::Held && hasFault && hasFlag(best, Flag::Number)) return TaskStage::Held;
    if (last < TaskStage::Clauses &&
        (best.faults() > best.blemishes || (isDoubtWorthIt && hasFlag(best, Flag::LowConfidence))))
        return TaskStage::Clauses;
    return {};
}

bool earnsItsPlace(const Candidate& retry, TaskStage stage, const Candidate& best, double usualScore) {
    if (onlyMovesAddition(retry, best)) return false;
    if (retry.faults() != best.faults()) return retry.faults() < best.faults();
    // The scores of other inputs compare only roughly.
    const bool hasSameInput = stage == TaskStage::Beam || stage == TaskStage::Choices;
    if (hasSameInput && best.mayOmit && !retry.mayOmit && retry.doubt <= best.doubt) return true;
    return isClearlyLikelier(retry, best, usualScore) &&
           (hasSameInput || (hasFlag(best, Flag::LowConfidence) && !hasFlag(retry, Flag::LowConfidence)));
}

}  // namespace dragoman
