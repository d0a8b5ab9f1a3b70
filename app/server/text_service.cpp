#include "app/server/text_service.h"

#include <deque>
#include <nlohmann/json.hpp>

#include "engine/document_jobs/document_translation.h"
#include "engine/text/unicode.h"

namespace dragoman::server {
namespace {

constexpr std::size_t sampleBytes = 4000;

Document htmlOf(const std::string& text, const std::stop_token& stop) {
    try {
        return Document::ofHtml(text, "the text", stop);
    } catch (const FileError& error) {
        throw Refusal(BadRequest, "{}", error.what());
    }
}

/// One text of a request, between its splitting and its answer.
class Piece {
public:
    Piece(const std::string& text, bool isHtml, const Translator& translator, const Job& job) : text_(text) {
        if (isHtml) {
            document_ = std::make_unique<Document>(htmlOf(text, job.stop));
            translation_ = std::make_unique<DocumentTranslation>(*document_, translator, job.stop);
            for (const auto& sentence : translation_->sentences()) sentences_.emplace_back(sentence.text);
            return;
        }
        segments_ = translator.split(text, job);
        for (const Segment& segment : segments_) sentences_.push_back(segment.in(text));
    }

    const std::vector<std::string_view>& sentences() const { return sentences_; }

    TextAnswer answer(std::span<const SharedTranslation> translations, int alternatives) const {
        TextAnswer answer;
        for (std::size_t i = 0; i < translations.size(); ++i)
            if (!translations[i]->flags.empty())
                answer.flagged.push_back({std::string(sentences_[i]), translations[i]});
        if (document_) {
            translation_->adopt(translations);
            answer.text = translation_->write(*document_, DocumentTranslation::Languages::Target).bytes;
            return answer;
        }
        answer.text = assemble(text_, segments_, translations);
        for (int rank = 0; rank < alternatives; ++rank)
            if (std::string other = alternative(translations, rank);
                other != answer.text && std::ranges::count(answer.alternatives, other) == 0)
                answer.alternatives.push_back(std::move(other));
        return answer;
    }

private:
    /// Each sentence in its wording of that rank, or in its best if it has no more.
    std::string alternative(std::span<const SharedTranslation> translations, int rank) const {
        std::vector<SharedTranslation> others(translations.begin(), translations.end());
        for (SharedTranslation& each : others)
            if (rank < std::ssize(each->alternatives))
                each = std::make_shared<Translation>(Translation{each->alternatives[rank].text});
        return assemble(text_, segments_, others);
    }

    std::string_view text_;
    std::vector<Segment> segments_;
    std::unique_ptr<Document> document_;
    std::unique_ptr<DocumentTranslation> translation_;
    std::vector<std::string_view> sentences_;
};

Record namesOf(const Flags& flags) {
    Record names = Record::array();
    for (const Flag flag : flags) names.push_back(nameOf(flag));
    return names;
}

Guess guessOf(const DetectedLanguage& detected) {
    return {detected.code, detected.isSure ? 0.9 : 0.5};
}

Guess sourceOf(const FoundSource& found, const TextRequest& request) {
    const std::string& to = request.direction.to;
    if (found.isOffered) return guessOf(found.detected);
    if (found.isAlreadyIn(to)) return guessOf({to, true});
    if (found.language.empty() || !found.isForeign()) return {found.language, 0};
    throw Refusal(
        BadRequest, "the text looks like {}, and {} that into {}", languageName(found.detected.code),
        request.model.empty() ? "no served model translates" : request.model + " does not translate",
        languageName(to));
}

}  // namespace

Record TextAnswer::flagNames() const {
    Flags all;
    for (const Flagged& each : flagged)
        all.insert(each.translation->flags.begin(), each.translation->flags.end());
    return namesOf(all);
}

Record TextAnswer::flaggedSentences() const {
    Record all = Record::array();
    for (const auto& [sentence, translation] : flagged)
        all.push_back(
            {{"source", sentence}, {"text", translation->text}, {"flags", namesOf(translation->flags)}});
    return all;
}

std::shared_ptr<void> TextService::admit() {
    const int before = requests_++;
    std::shared_ptr<void> place(nullptr, [this](void*) { --requests_; });
    if (before >= maxRequests_)
        throw Refusal(TooMany, "the queue is full, at {} requests; try again in a moment", maxRequests_);
    return place;
}

TextAnswers TextService::translate(const TextRequest& request, const std::stop_token& stop) {
    const std::vector<Guess> sources = request.direction.from.empty()
                                           ? sourcesOf(request, stop)
                                           : std::vector(request.texts.size(), Guess{request.direction.from});
    std::map<std::string, std::vector<std::size_t>> bySource;
    for (std::size_t i = 0; i < sources.size(); ++i) bySource[sources[i].language].push_back(i);
    TextAnswers all{std::vector<TextAnswer>(sources.size())};
    for (const auto& [source, indices] : bySource) {
        TextRequest part{
            {}, {source, request.direction.to}, request.isHtml, request.alternatives, request.model};
        for (const std::size_t index : indices) part.texts.push_back(request.texts[index]);
        TextAnswers answers = translateTogether(part, stop);
        all.engineSeconds += answers.engineSeconds;
        for (std::size_t i = 0; i < indices.size(); ++i) {
            answers.texts[i].source = sources[indices[i]];
            all.texts[indices[i]] = std::move(answers.texts[i]);
        }
    }
    return all;
}

TextAnswers TextService::translateTogether(const TextRequest& request, const std::stop_token& stop) {
    TextAnswers answers;
    if (request.direction.from == request.direction.to) {
        for (const std::string& text : request.texts) answers.texts.push_back({text});
        return answers;
    }
    const ModelHost::Lease lease = host_.lease(request.direction, request.model);
    Job job{.options = lease.options, .priority = Priority::Request, .stop = stop};
    job.options.alternatives = request.isHtml ? 0 : request.alternatives;
    std::deque<Piece> pieces;
    for (const std::string& text : request.texts)
        for (bool isFirst = true;
             const std::string_view sentence :
             pieces.emplace_back(text, request.isHtml, lease.translator, job).sentences())
            job.segments.push_back(
                {.text = std::string(sentence), .startsText = std::exchange(isFirst, false)});
    const TranslatedText result =
        job.segments.empty() ? TranslatedText() : lease.translator.run(std::move(job));
    std::span<const SharedTranslation> rest = result.sentences;
    for (const Piece& piece : pieces) {
        answers.texts.push_back(piece.answer(rest.first(piece.sentences().size()), request.alternatives));
        answers.texts.back().model = lease.name;
        rest = rest.subspan(piece.sentences().size());
    }
    answers.engineSeconds = result.report.seconds;
    return answers;
}

/// A text that is too short to tell follows the others.
std::vector<Guess> TextService::sourcesOf(const TextRequest& request, const std::stop_token& stop) const {
    std::vector<std::string> samples;
    std::string all;
    for (const std::string& text : request.texts) {
        if (stop.stop_requested()) throw Cancelled();
        samples.push_back(request.isHtml ? htmlOf(text, {}).sample() : text);
        if (all.size() < sampleBytes) all += samples.back() + "\n";
    }
    const SourceFinder finder(host_.candidates(request.model), request.direction.to);
    const Guess usual = sourceOf(finder.find(all), request);
    if (samples.size() == 1) return {usual};
    const bool isMostlyTarget = usual.language == request.direction.to;
    const auto guess = [&](const std::string& sample) {
        if (stop.stop_requested()) throw Cancelled();
        try {
            const Guess own = sourceOf(finder.find(sample), request);
            // To leave a text as it is would raise no flag, so that needs a sign from the text itself.
            const bool follows = usual.confidence > own.confidence &&
                                 (!isMostlyTarget || detect(sample).language == usual.language);
            return follows ? usual : own;
        } catch (const Refusal&) {
            // The checks flag it, and the others are still translated.
            if (isMostlyTarget) throw;
            return Guess{usual.language, 0};
        }
    };
    std::vector<Guess> sources;
    std::ranges::transform(samples, std::back_inserter(sources), guess);
    return sources;
}

Guess TextService::detect(std::string_view text) const {
    const std::vector<InstalledModel> models = host_.candidates();
    std::vector<std::string> known = sourceLanguagesOf(models);
    std::ranges::copy(targetLanguagesOf(models, ""), std::back_inserter(known));
    const DetectedLanguage detected = detectLanguage(text, known);
    return detected.code.empty() ? Guess{pivotLanguage, 0} : guessOf(detected);
}

std::vector<std::pair<std::string, std::vector<std::string>>> TextService::languages() const {
    const std::vector<InstalledModel> models = host_.candidates();
    std::vector<std::pair<std::string, std::vector<std::string>>> all;
    const std::vector<std::string> sources = sourceLanguagesOf(models);
    all.reserve(sources.size());
    for (const std::string& source : sources) all.emplace_back(source, targetLanguagesOf(models, source));
    for (const std::string& target : targetLanguagesOf(models, ""))
        if (std::ranges::count(sources, target) == 0) all.emplace_back(target, std::vector<std::string>());
    return all;
}

std::string languageIn(const std::string& field, const std::string& given) {
    constexpr std::size_t maxCodeLength = 40;
    if (given.empty()) throw Refusal(BadRequest, "\"{}\" is missing", field);
    std::string code = given.size() <= maxCodeLength && printable(given) == given ? languageMeant(given) : "";
    if (code.empty())
        throw Refusal(BadRequest, "\"{}\" is \"{}\", which is not a language; give a code such as en", field,
                      printable(given));
    return code;
}

std::string publicCode(const std::string& language) {
    return language == "zh" ? "zh-Hans" : language;
}

void requireTexts(const std::vector<std::string>& texts) {
    if (texts.size() > maxTexts) throw Refusal(BadRequest, "the request has more than {} texts", maxTexts);
    for (std::size_t i = 0; i < texts.size(); ++i) {
        try {
            requireUtf8(texts[i], {});
        } catch (const Error&) {
            throw Refusal(BadRequest, "text {} is not valid UTF-8, or holds a NUL character", i + 1);
        }
    }
}

}  // namespace dragoman::server
