#include "engine/documents/inline/passage_writer.h"

#include <utility>

#include "engine/text/unicode.h"

namespace dragoman {
namespace {

class Writer {
public:
    Writer(const Passage& passage, const Dialect& dialect)
        : passage_(passage), dialect_(dialect), isWritten_(passage.styles.size()) {}

    void add(const TextCell& cell) {
        const InlineObject* inlineObject =
            cell.isInlineObject() ? &passage_.inlineObjects[cell.inlineObject] : nullptr;
        enter({cell.style, inlineObject == nullptr || inlineObject->isText, false});
        inlineObject != nullptr ? addMarkup(inlineObject->markup) : addText(utf8Of(cell.character));
    }

    void addCopy(const TextCell& cell) {
        if (cell.isInlineObject() && passage_.inlineObjects[cell.inlineObject].mayRepeat) {
            enter({cell.style, false, true});
            return addMarkup(passage_.inlineObjects[cell.inlineObject].markup);
        }
        const std::string text =
            cell.isInlineObject() ? passage_.inlineObjects[cell.inlineObject].shown : utf8Of(cell.character);
        if (text.empty()) return;
        if (text == "\n" && cell.isInlineObject()) return addLineBreak();
        enter({cell.style, true, true});
        addText(text);
    }

    void addLineBreak() {
        // A plain line feed is text, and stays in the run that is open.
        dialect_.lineBreak == "\n" ? enter({context_.style, true, context_.isCopy}) : enter({});
        addMarkup(dialect_.lineBreak);
    }

    std::string finish() {
        enter({});
        addMarkup({});
        for (std::size_t style = 1; style < isWritten_.size(); ++style)
            if (const InlineStyle& lost = passage_.styles[style]; lost.isUnique && !isWritten_[style])
                addMarkup(lost.open + lost.close);
        return std::move(result_);
    }

private:
    struct Context {
        int style = 0;
        bool isText = false;
        bool isCopy = false;

        bool operator==(const Context&) const = default;
    };

    void addText(std::string_view text) { text_ += text; }

    void addMarkup(std::string_view markup) {
        if (!text_.empty()) result_ += dialect_.escape ? dialect_.escape(text_) : text_;
        text_.clear();
        result_ += markup;
    }

    void enter(const Context& context) {
        if (std::exchange(context_, context) == context) return;
        std::vector<const InlineStyle*> path;
        for (int id = context.style; id > 0; id = passage_.styles[id].parent) {
            const InlineStyle& style = passage_.styles[id];
            if ((style.holdsOnlyText && !context.isText) || (style.isUnique && context.isCopy)) continue;
            path.push_back(&style);
            isWritten_[id] = true;
        }
        std::ranges::reverse(path);
        if (context.isText && !dialect_.bareText.open.empty() &&
            (path.empty() || !path.back()->holdsOnlyText))
            path.push_back(&dialect_.bareText);
        const std::size_t shared = std::ranges::mismatch(path, open_).in1 - path.begin();
        for (; open_.size() > shared; open_.pop_back()) addMarkup(open_.back()->close);
        for (std::size_t i = shared; i < path.size(); ++i) addMarkup(path[i]->open);
        open_ = std::move(path);
    }

    const Passage& passage_;
    const Dialect& dialect_;
    std::vector<bool> isWritten_;
    Context context_;
    std::vector<const InlineStyle*> open_;
    std::string text_;  // not yet escaped
    std::string result_;
};

}  // namespace

std::string plainTextOf(const Passage& passage, const TextCells& cells) {
    std::string text;
    for (const TextCell& cell : cells)
        text +=
            cell.isInlineObject() ? passage.inlineObjects[cell.inlineObject].shown : utf8Of(cell.character);
    return text;
}

std::string written(const Passage& passage, const TextCells& cells, const Dialect& dialect) {
    Writer writer(passage, dialect);
    for (const TextCell& cell : cells) writer.add(cell);
    return writer.finish();
}

std::string writtenInBoth(const Passage& passage, const TextCells& translation, const Dialect& dialect) {
    Writer writer(passage, dialect);
    // What starts the paragraph, such as the number of a footnote, stays at its start.
    std::size_t start = 0;
    for (; start < translation.size() &&
           (translation[start].style == 0 || passage.isRunIn(translation[start].style, 0)) &&
           translation[start].isInlineObject() && translation[start].character != objectCharacter;
         ++start)
        writer.add(translation[start]);
    for (std::size_t i = start; i < passage.cells.size(); ++i) writer.addCopy(passage.cells[i]);
    writer.addLineBreak();
    for (std::size_t i = start; i < translation.size(); ++i) writer.add(translation[i]);
    return writer.finish();
}

}  // namespace dragoman
