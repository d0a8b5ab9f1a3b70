#include "app/gui/translate/stored_translation.h"

#include "app/gui/parts/wording.h"

namespace dragoman::gui {

StoredTranslation::StoredTranslation(const History::Entry& entry, LineBreaks lineBreaks)
    : split{std::make_shared<std::string>(entry.source),
            splitSegments(entry.source, {entry.direction, lineBreaks})} {
    const std::string& text = entry.translation;
    const std::vector<Segment> sentences = splitSegments(text, {{entry.direction.to}, LineBreaks::Keep});
    std::size_t end = 0;
    for (const Segment& sentence :
         sentences.size() == split.spans->size() ? sentences : std::vector<Segment>()) {
        pieces += {textOf(text.substr(end, sentence.begin - end)), textOf(std::string(sentence.in(text)))};
        end = sentence.end;
    }
    pieces += textOf(text.substr(end));
}

}  // namespace dragoman::gui
