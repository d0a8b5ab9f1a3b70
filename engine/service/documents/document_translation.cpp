#include "engine/service/documents/document_translation.h"

#include "engine/service/documents/corrections.h"
#include "engine/service/documents/document_run.h"

namespace dragoman {

DocumentTranslation::DocumentTranslation(const Document& document, const ModelChain& model,
                                         const std::stop_token& stop)
    : direction_(model.direction()),
      aligns_(model.first->calibration().aligns() && model.last().calibration().aligns()) {
    std::unordered_map<std::string, std::size_t> known;
    const auto fits = [&](std::string_view part) {
        return fitsModel(NumberedSentence(part).text, *model.first);
    };
    for (std::size_t index = 0; index < document.paragraphs().size(); ++index) {
        const Paragraph& paragraph = document.paragraphs()[index];
        const auto [split, isNew] = splits_.try_emplace(paragraph.text);
        for (const Segment& segment :
             isNew ? splitSegments(paragraph.text,
                                   {direction_, paragraph.lineBreaks, fits, stop, paragraph.takesBareNumbers})
                   : std::vector<Segment>()) {
            NumberedSentence numbered(segment.in(paragraph.text));
            const auto [found, isFirst] = known.try_emplace(numbered.text, sentences_.size());
            if (isFirst) sentences_.push_back({std::move(numbered), index, paragraph.place});
            split->second.push_back({segment, found->second});
        }
        if (stop.stop_requested()) throw Cancelled();
        for (const Occurrence& each : split->second) {
            ++sentences_[each.sentence].count;
            sentences_[each.sentence].isFormatted |= paragraph.isFormatted;
        }
    }
}

std::size_t DocumentTranslation::flaggedCount() const {
    return std::ranges::count_if(sentences_, [](const Sentence& each) {
        return each.translation() && !each.translation()->flags.empty();
    });
}

JobReport DocumentTranslation::run(Translator& translator, const DocumentSetup& setup,
                                   const Progress& progress) {
    return runDocument(sentences_, translator, setup, progress);
}

void DocumentTranslation::adopt(std::span<const SharedTranslation> translations) {
    for (std::size_t i = 0; i < translations.size(); ++i) sentences_.at(i).ofModel = translations[i];
}

void DocumentTranslation::correct(std::size_t sentence, std::string_view text) {
    Sentence& own = sentences_.at(sentence);
    if (const std::string fault = faultOfCorrection(text, own.objects); !fault.empty())
        throw Error("{}", fault);
    auto translation = std::make_shared<Translation>(corrected(text, own.ofModel.get()));
    const std::lock_guard lock(corrections_);
    own.ofUser = std::move(translation);
}

bool DocumentTranslation::restore(std::size_t sentence) {
    const std::lock_guard lock(corrections_);
    Sentence& own = sentences_.at(sentence);
    if (own.ofModel) own.ofUser = nullptr;
    return own.ofModel != nullptr;
}

WrittenDocument DocumentTranslation::write(const Document& document, Languages languages,
                                           const std::stop_token& stop) const {
    std::vector<SharedTranslation> translations(sentences_.size());
    {
        const std::lock_guard lock(corrections_);
        std::ranges::transform(sentences_, translations.begin(), &Sentence::translation);
    }
    Pass pass(
        [&](const Paragraph& paragraph) {
            std::vector<TranslatedSegment> segments;
            const auto split = splits_.find(paragraph.text);
            if (split == splits_.end()) throw Error("has a paragraph that was not there when it was read");
            for (const auto& [segment, sentence] : split->second) {
                if (!translations[sentence]) throw Error("is not yet translated");
                segments.push_back(
                    {segment, translations[sentence]->text, translations[sentence]->alignment});
            }
            return segments;
        },
        direction_);
    pass.isBilingual = languages == Languages::Both;
    pass.stop = stop;
    std::string bytes = document.write(pass);
    if (sentences_.empty() && pass.notices.empty()) pass.notice("has no text to translate");
    if (!aligns_ && std::ranges::any_of(sentences_, &Sentence::isFormatted))
        pass.notice(
            "the model cannot tell which words match, so formatting and links are placed by position");
    return {std::move(bytes), std::move(pass.notices)};
}

}  // namespace dragoman
