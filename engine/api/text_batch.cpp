#include "engine/api/text_batch.h"

namespace dragoman {

double TextBatch::Item::score() const {
    double total = 0;
    std::size_t tokens = 0;
    for (const SharedTranslation& sentence : sentences) {
        total += sentence->hypothesis.total();
        tokens += sentence->hypothesis.tokens.size();
    }
    return tokens == 0 ? 0 : total / static_cast<double>(tokens);
}

Flags TextBatch::Item::flags() const {
    Flags all;
    for (const SharedTranslation& sentence : sentences)
        all.insert(sentence->flags.begin(), sentence->flags.end());
    return all;
}

TextBatch::TextBatch(std::vector<std::string> texts, const Translator& translator, Job& job) {
    for (std::string& text : texts) {
        if (texts.size() > 1) job.origin = "text " + std::to_string(items_.size() + 1);
        std::vector<Segment> spans = translator.split(text, job);
        job.add(text, spans);
        for (std::size_t i = 0; i < spans.size(); ++i) places_.emplace_back(items_.size(), i);
        Item& item = items_.emplace_back(Item{std::move(text), std::move(spans)});
        item.sentences.resize(item.spans.size());
    }
}

void TextBatch::take(std::size_t segment, SharedTranslation translation) {
    const auto [item, sentence] = places_[segment];
    items_[item].sentences[sentence] = std::move(translation);
}

}  // namespace dragoman
