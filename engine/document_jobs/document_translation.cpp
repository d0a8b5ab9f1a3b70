#include "engine/document_jobs/document_translation.h"

#include "engine/document_jobs/corrections.h"
#include "engine/document_jobs/document_run.h"
#include "engine/documents/filters/laid_out_pdf.h"
#include "engine/documents/inline/emphasis.h"
#include "engine/library/checksum.h"
#include "engine/metrics/differences.h"
#include "engine/quality/checks.h"
#include "engine/storage/translation_record.h"
#include "engine/support/json_file.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr std::string_view unusableSnapshot =
    "its review cannot be opened any more. Add it again; your corrections are in the translation memory";

Translation wordingOf(const DocumentTranslation::Sentence& sentence, std::string_view text) {
    if (const std::string fault = faultOfCorrection(text, sentence.objects); !fault.empty())
        throw Error("{}", fault);
    return corrected(text, sentence.ofModel.get());
}

SharedTranslation storedTranslation(const Json& stored, std::string_view source) {
    const Json::binary_t& bytes = stored.get_binary();
    return translationOf(std::string(bytes.begin(), bytes.end()), source);
}

void noteUnsureWords(DocumentTranslation::Sentence& sentence, const std::vector<std::string>& words) {
    const std::string_view text = sentence.text;
    for (std::string_view word : words) {
        // It may be the first half of a word that a line break parted.
        const bool isBroken = word.ends_with('-');
        word.remove_suffix(isBroken ? 1 : 0);
        for (std::size_t at = text.find(word); at != std::string_view::npos;
             at = text.find(word, at + word.size()))
            if (const TextSpan span{at, at + word.size()};
                (isBroken || wholeWords(text, span).end == span.end) &&
                (word.size() > 2 || wholeWords(text, span) == span) &&
                std::ranges::count(sentence.unsure, span) == 0)
                sentence.unsure.push_back(span);
    }
}

/// `more` is the third part of a sentence in a snapshot.
void takeBackDraft(DocumentTranslation::Sentence& sentence, const Json& more) {
    const SharedTranslation draft = storedTranslation(more.at("draft"), sentence.text);
    const CarriedOver carried{more.at("carried")};
    const std::string covered = more.value("covered", "");
    // What was confirmed since wins. What was only carried over is worked out anew, from today's memory.
    if (draft && (sentence.ofUser ? sentence.ofUser->text == covered : draft->text != carried.text))
        static_cast<DocumentTranslation::Wording&>(sentence) = {nullptr, draft, carried,
                                                                sentence.ofUser ? covered : ""};
}

}  // namespace

DocumentTranslation::DocumentTranslation(const Document& document, const Translator& translator,
                                         const std::stop_token& stop)
    : direction_(translator.direction()), aligns_(translator.info().aligns) {
    const auto fits = [&](const std::string& part) {
        if (translator.model().fits(part)) return true;
        tooLong_.insert(sha256OfBytes(part));
        return false;
    };
    split(document, fits, stop);
}

DocumentTranslation::DocumentTranslation(const Document& document, std::string_view snapshot) try {
    const Json record = Json::from_cbor(snapshot);
    direction_ = {record.at("from"), record.at("to")};
    aligns_ = record.at("aligns");
    record.at("too_long").get_to(tooLong_);
    split(
        document,
        [&](const std::string& part) { return tooLong_.empty() || !tooLong_.contains(sha256OfBytes(part)); },
        {});
    for (std::size_t i = 0; i < sentences_.size(); ++i) {
        Sentence& sentence = sentences_[i];
        const Json& stored = record.at("sentences").at(i);
        sentence.ofModel = storedTranslation(stored.at(0), sentence.text);
        sentence.ofUser = storedTranslation(stored.at(1), sentence.text);
        if (!sentence.translation()) throw Error(unusableSnapshot);
        // Earlier releases stored only those two.
        if (stored.size() == 2) continue;
        const Json& more = stored.at(2);
        sentence.draft = storedTranslation(more.at("draft"), sentence.text);
        sentence.novelty = std::clamp(more.at("novelty").get<Novelty>(), Novelty::New, Novelty::Reused);
        sentence.covered = more.value("covered", "");
        sentence.carried.text = more.at("carried");
        for (const auto& [begin, end] : more.at("changes").get<std::vector<std::array<std::size_t, 2>>>())
            if (begin < end && end <= sentence.carried.text.size())
                sentence.carried.changes.push_back({begin, end});
    }
} catch (const Json::exception&) {
    throw Error(unusableSnapshot);
}

std::string DocumentTranslation::snapshot() const {
    Json record{
        {"from", direction_.from}, {"to", direction_.to}, {"aligns", aligns_}, {"too_long", tooLong_}};
    // The lock is held only briefly, since the window's thread takes it for each correction.
    std::vector<Wording> wordings;
    {
        const std::lock_guard lock(corrections_);
        wordings.assign(sentences_.begin(), sentences_.end());
    }
    for (const Sentence& sentence : sentences_) {
        const Wording& wording = wordings[&sentence - sentences_.data()];
        const auto bytesOf = [&](const SharedTranslation& translation) {
            const std::string bytes = translation ? recordOf(*translation, sentence.text) : "";
            return Json::binary(std::vector<std::uint8_t>(bytes.begin(), bytes.end()));
        };
        Json more{{"draft", bytesOf(wording.draft)}, {"covered", wording.covered},
                  {"novelty", sentence.novelty},     {"carried", wording.carried.text},
                  {"changes", Json::array()},        {"words", Json::array()}};
        for (const TextSpan& span : wording.carried.changes)
            more["changes"].push_back({span.begin, span.end});
        for (const std::uint32_t word : wordHashesOf(sentence.text)) more["words"].push_back(word);
        record["sentences"].push_back(
            Json::array({bytesOf(sentence.ofModel), bytesOf(wording.ofUser), std::move(more)}));
    }
    std::string bytes;
    Json::to_cbor(record, bytes);
    return bytes;
}

bool DocumentTranslation::hasDrafts(std::string_view snapshot) try {
    const Json sentences = Json::from_cbor(snapshot).value("sentences", Json::array());
    return std::ranges::any_of(sentences, [](const Json& stored) {
        return stored.size() > 2 && !stored[2].at("draft").get_binary().empty();
    });
} catch (const Json::exception&) {
    return true;  // for all that can be told
}

void DocumentTranslation::split(const Document& document,
                                const std::function<bool(const std::string&)>& fitsWhole,
                                const std::stop_token& stop) {
    std::unordered_map<std::string, std::size_t> known;
    const auto fits = [&](std::string_view part) { return fitsWhole(NumberedSentence(part).text); };
    for (std::size_t index = 0; index < document.paragraphs().size(); ++index) {
        const Paragraph& paragraph = document.paragraphs()[index];
        const auto [own, isNew] = splits_.try_emplace(paragraph.text);
        for (const Segment& segment :
             isNew ? splitSegments(paragraph.text,
                                   {direction_, paragraph.lineBreaks, fits, stop, paragraph.takesBareNumbers})
                   : std::vector<Segment>()) {
            NumberedSentence numbered(segment.in(paragraph.text));
            const auto [found, isFirst] = known.try_emplace(numbered.text, sentences_.size());
            if (isFirst) {
                sentences_.push_back(
                    {std::move(numbered), {}, index, paragraph.place, document.placeOf(paragraph)});
                sentences_.back().emphases = emphasesIn(paragraph, segment);
            }
            own->second.push_back({segment, found->second});
        }
        if (stop.stop_requested()) throw Cancelled();
        for (const Occurrence& each : own->second) {
            ++sentences_[each.sentence].count;
            sentences_[each.sentence].isFormatted |= paragraph.isFormatted;
            noteUnsureWords(sentences_[each.sentence], paragraph.unsureWords);
        }
    }
}

std::size_t DocumentTranslation::flaggedCount() const {
    return std::ranges::count_if(sentences_, &Sentence::needsALook);
}

JobReport DocumentTranslation::run(const DocumentSetup& setup, const Progress& progress) {
    JobReport report = runDocument(sentences_, setup, progress);
    for (Sentence& sentence : sentences_)
        for (const TextSpan& span : sentence.unsure) flag(sentence, {Flag::UnsureReading, span});
    return report;
}

void DocumentTranslation::flag(Sentence& sentence, const FlagSpan& span) {
    const std::lock_guard lock(corrections_);
    SharedTranslation& own = sentence.ofUser  ? sentence.ofUser
                             : sentence.draft ? sentence.draft
                                              : sentence.ofModel;
    if (std::ranges::count(own->flagSpans, span) > 0) return;
    auto flagged = std::make_shared<Translation>(*own);
    flagged->flag(span);
    own = std::move(flagged);
}

void DocumentTranslation::flagShrunk(const WrittenDocument& written) {
    for (const std::size_t sentence : written.shrunk) flag(sentences_[sentence], {Flag::Shrunk});
}

void DocumentTranslation::adopt(std::span<const SharedTranslation> translations) {
    for (std::size_t i = 0; i < translations.size(); ++i) sentences_.at(i).ofModel = translations[i];
}

void DocumentTranslation::correct(std::size_t sentence, std::string_view text) {
    restore(sentence, {std::make_shared<Translation>(wordingOf(sentences_.at(sentence), text))});
}

FlagSpans DocumentTranslation::checkNumbersOf(std::size_t sentence, std::string_view text) const {
    const SourceNumbers numbers(sentences_.at(sentence).text, direction_);
    return checkNumbers(pairNumbers(numbers, text));
}

void DocumentTranslation::draft(std::size_t sentence, std::string_view text, bool isNearMatch) {
    const Sentence& own = sentences_.at(sentence);
    Translation wording = wordingOf(own, text);
    if (!isNearMatch) wording.flags = own.translation()->flags;
    wording.unflag(Flag::Number);
    for (const FlagSpan& span : checkNumbersOf(sentence, wording.text)) wording.flag(span);
    CarriedOver carried = isNearMatch ? CarriedOver{wording.text} : own.carried;
    restore(sentence, {nullptr, std::make_shared<Translation>(std::move(wording)), std::move(carried),
                       own.ofUser ? own.ofUser->text : own.covered});
}

bool DocumentTranslation::restore(std::size_t sentence, Wording wording) {
    const std::lock_guard lock(corrections_);
    Sentence& own = sentences_.at(sentence);
    if (!own.ofModel && !wording.ofUser && !wording.draft) return false;
    static_cast<Wording&>(own) = std::move(wording);
    return true;
}

void DocumentTranslation::compareWith(std::string_view snapshot) try {
    const Json record = Json::from_cbor(snapshot);
    if (Direction{record.at("from"), record.at("to")} != direction_) return;
    SimilarSentences earlier;
    // Sentences that differ only in capitals have the same words.
    std::unordered_multimap<std::u32string, const Json*> places;
    for (const Json& stored : record.at("sentences")) {
        const auto hashes = stored.at(2).at("words").get<std::vector<std::uint32_t>>();
        const std::u32string words(hashes.begin(), hashes.end());
        places.emplace(words, &stored.at(2));
        earlier.add(words);
    }
    const std::lock_guard lock(corrections_);
    for (Sentence& sentence : sentences_) {
        const std::u32string words = wordHashesOf(sentence.text);
        if (const auto [first, last] = places.equal_range(words); first != last) {
            sentence.novelty = Novelty::Reused;
            for (auto same = first; same != last; ++same) takeBackDraft(sentence, *same->second);
        } else if (!sentence.ofUser && (sentence.isCarriedOver() || earlier.find(words))) {
            sentence.novelty = Novelty::Changed;
        }
    }
} catch (const Json::exception&) {
    // One from an earlier release has nothing to compare with.
}

std::array<std::size_t, 3> DocumentTranslation::countWordsByNovelty() const {
    std::array<std::size_t, 3> words{};
    for (const Sentence& sentence : sentences_)
        words.at(static_cast<std::size_t>(sentence.novelty)) += sentence.count * countWords(sentence.text);
    return words;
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
            const auto own = splits_.find(paragraph.text);
            if (own == splits_.end()) throw Error("has a paragraph that was not there when it was read");
            for (const auto& [segment, sentence] : own->second) {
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
    WrittenDocument written{std::move(bytes), std::move(pass.notices)};
    for (const auto& [text, scale] : pass.scales)
        for (const Occurrence& each : splits_.at(text))
            if (scale < minReadableScale) written.shrunk.insert(each.sentence);
    return written;
}

}  // namespace dragoman
