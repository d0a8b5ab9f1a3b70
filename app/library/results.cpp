#include "app/library/handles.h"

void dragoman_result::add(const dragoman::TextBatch::Item& item) {
    Item& own = items.emplace_back(Item{item.text()});
    const auto kept = [&](std::string_view text) { return texts.emplace_back(text).c_str(); };
    for (std::size_t i = 0; i < item.spans.size(); ++i) {
        const dragoman::Translation& sentence = *item.sentences[i];
        std::vector<dragoman_link>& pairs = links.emplace_back();
        for (const auto& [source, target] : sentence.alignment)
            pairs.push_back({source.begin, source.end, target.begin, target.end});
        own.sentences.push_back({kept(item.spans[i].in(item.source)), kept(sentence.text),
                                 sentence.hypothesis.mean(), kept(listOf(sentence.flags)), pairs.data(),
                                 pairs.size()});
    }
}

size_t dragoman_result_count(const dragoman_result* result) {
    return result != nullptr ? result->items.size() : 0;
}

const char* dragoman_result_text(const dragoman_result* result, size_t item) {
    return item < dragoman_result_count(result) ? result->items[item].text.c_str() : nullptr;
}

size_t dragoman_result_sentence_count(const dragoman_result* result, size_t item) {
    return item < dragoman_result_count(result) ? result->items[item].sentences.size() : 0;
}

const dragoman_sentence* dragoman_result_sentence(const dragoman_result* result, size_t item,
                                                  size_t sentence) {
    return sentence < dragoman_result_sentence_count(result, item) ? &result->items[item].sentences[sentence]
                                                                   : nullptr;
}

const char* dragoman_result_notice(const dragoman_result* result, size_t index) {
    return result != nullptr && index < result->notices.size() ? result->notices[index].c_str() : nullptr;
}

void dragoman_result_close(dragoman_result* result) {
    delete result;
}
