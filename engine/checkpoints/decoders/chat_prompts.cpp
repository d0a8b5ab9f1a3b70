#include "engine/checkpoints/decoders/decoders.h"
#include "engine/checkpoints/decoders/recipes.h"
#include "engine/support/remedies.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

/// Hugging Face's cache has the name two folders up.
std::string folderNameOf(const ModelFiles& files) {
    const fs::path folder = fs::canonical(files.folder());
    const bool isSnapshot = folder.parent_path().filename() == "snapshots";
    return (isSnapshot ? folder.parent_path().parent_path() : folder).filename().string();
}

Recipe recipeFor(const ModelFiles& files, const ChatClues& clues) {
    const Hints& hints = files.hints();
    const Recipe own = hints.recipe.empty()
                           ? Recipe::matching(clues.name + " " +
                                              (files.chosen().ends_with(".gguf") ? "" : folderNameOf(files)))
                           : Recipe::named(hints.recipe);
    return own.withInstruction(hints.prompt);
}

/// The one that is named, or else the first whose control tokens the model and its chat template have.
const Json* frameFor(const Recipe& recipe, const Tokenizer& tokenizer, const std::string& chatTemplate) {
    for (const Json& frame : knownPrompts()["frames"]) {
        if (!recipe.frame().empty()) {
            if (frame["name"] == recipe.frame()) return &frame;
            continue;
        }
        const auto marks = frame.value("marks", std::vector<std::string>());
        const auto isShown = [&](const std::string& mark) {
            return contains(chatTemplate, mark) ||
                   (chatTemplate.empty() && !recipe.isGeneral() && tokenizer.find(mark));
        };
        if (!marks.empty() && std::ranges::all_of(marks, isShown)) return &frame;
    }
    return nullptr;
}

/// Turns a frame and an instruction into tokens. Only the frame can have control tokens.
class PromptWriter {
public:
    PromptWriter(std::shared_ptr<const ByteBpe> bpe, SharedTokenizer plain, const Json& frame, Recipe recipe)
        : bpe_(std::move(bpe)), plain_(std::move(plain)), recipe_(std::move(recipe)) {
        before_ = {{frame.value("start_token", true) ? bpe_->startToken : std::nullopt}};
        append(frame["before"], before_);
        append(frame["after"], after_);
    }

    /// A space before the text is a part of its first token.
    SharedTokenizer sourceTokenizer() const {
        const std::string last = before_.back().text + recipe_.instruction(anyDirection).first;
        return makeByteBpeTokenizer(bpe_,
                                    last.empty() ? takesSpace(before_.size() == 1) : last.ends_with(' '));
    }

    SharedTokenizer targetTokenizer() const {
        const std::string last =
            (after_.size() == 1 ? recipe_.instruction(anyDirection).second : "") + after_.back().text;
        return makeByteBpeTokenizer(
            bpe_, last.empty() ? takesSpace(false) : !isSpace(characterBefore(last, last.size())));
    }

    Prompt operator()(const Direction& direction, const PromptExtras& extras = {}) const {
        const auto [opening, closing] = recipe_.instruction(direction, extras);
        Prompt prompt;
        for (const Stretch& stretch : before_) {
            if (stretch.control) prompt.before.push_back(*stretch.control);
            const bool isLast = &stretch == &before_.back();
            std::string text = stretch.text + (isLast ? opening : "");
            if (isLast && text.ends_with(' ')) text.pop_back();
            if (takesSpace(&stretch == before_.data()) && !text.empty()) text.insert(0, " ");
            std::ranges::copy(isLast ? encodeBeforeText(text) : plain_->encode(text),
                              std::back_inserter(prompt.before));
        }
        for (const Stretch& stretch : after_) {
            if (stretch.control) prompt.after.push_back(*stretch.control);
            const std::string start = !stretch.control                             ? closing
                                      : !stretch.text.empty() && takesSpace(false) ? " "
                                                                                   : "";
            std::ranges::copy(plain_->encode(start + stretch.text), std::back_inserter(prompt.after));
        }
        return prompt;
    }

private:
    static inline const Direction anyDirection{"en", "de"};

    /// Text, and the control token before it.
    struct Stretch {
        std::optional<TokenId> control;
        std::string text;
    };

    void append(const Json& items, std::vector<Stretch>& stretches) const {
        for (const std::string& item : items.get<std::vector<std::string>>()) {
            if (!looksSpecial(item))
                stretches.back().text += item;
            else if (const TokenId token = plain_->require(item);
                     stretches.size() > 1 || stretches[0].control != token)
                stretches.push_back({token});
        }
    }

    bool takesSpace(bool isFirst) const {
        return bpe_->spacePrefix == ByteBpe::SpacePrefix::AfterEachControl ||
               (isFirst && bpe_->spacePrefix == ByteBpe::SpacePrefix::First);
    }

    /// Line breaks are split one way at the end of a text, and another way before a word.
    Tokens encodeBeforeText(const std::string& text) const {
        TokenizedText followed = plain_->encodeWithSpans(text + "x");
        if (followed.tokens.empty() || followed.spans.back().begin != text.size())
            return plain_->encode(text);
        followed.tokens.pop_back();
        return followed.tokens;
    }

    std::shared_ptr<const ByteBpe> bpe_;
    SharedTokenizer plain_;
    Recipe recipe_;
    // The frame.
    std::vector<Stretch> before_;
    std::vector<Stretch> after_ = std::vector<Stretch>(1);
};

void setEndTokens(const Json& frame, const ChatClues& clues, const ByteBpe& bpe, ModelSpec& spec) {
    Tokens ends;
    const auto add = [&](TokenId token) {
        // Some of Hunyuan's files name a piece of text as their end.
        if (token >= 0 && token < std::min<Index>(std::ssize(bpe.isControl), spec.decoder.vocabulary) &&
            bpe.isControl[token] && std::ranges::count(ends, token) == 0)
            ends.push_back(token);
    };
    for (const std::string& piece : frame.value("stop", std::vector<std::string>()))
        if (const auto found = bpe.vocabulary.ids.find(piece); found != bpe.vocabulary.ids.end())
            add(found->second);
    for (const double id : clues.endTokens)
        add(static_cast<TokenId>(std::clamp<double>(id, noToken, maxVocabulary)));
    if (ends.empty()) throw FileError(bpe.vocabulary.file, "the model names no token that ends an answer");
    spec.endToken = ends.front();
    spec.otherEndTokens.assign(ends.begin() + 1, ends.end());
}

}  // namespace

void setChatPrompts(Checkpoint& checkpoint, const ModelFiles& files,
                    const std::shared_ptr<const ByteBpe>& bpe, const ChatClues& clues) {
    const SharedTokenizer plain = makeByteBpeTokenizer(bpe, false);
    // Gemma 3 1B has a token for pictures beyond its weights.
    const int size = checkpoint.spec.decoder.vocabulary;
    if (size >= plain->size() || std::count(bpe->isControl.begin() + size, bpe->isControl.end(), false) > 0)
        plain->requireSize(size);
    const Recipe recipe = recipeFor(files, clues);
    const Json* frame = frameFor(recipe, *plain, clues.chatTemplate);
    if (frame == nullptr && (files.hints().prompt.empty() || !clues.chatTemplate.empty()))
        throw FileError(
            bpe->vocabulary.file, "{}",
            clues.chatTemplate.empty()
                ? fmt::format("the model has no chat template, so it may not follow instructions; {}",
                              remedy::namePrompt)
                : "the model's chat template is of a kind that Dragoman does not know");
    if (frame == nullptr) frame = &knownPrompts()["frames"].back();
    const PromptWriter writer(bpe, plain, *frame, recipe);
    setEndTokens(*frame, clues, *bpe, checkpoint.spec);
    checkpoint.sourceTokenizer = writer.sourceTokenizer();
    checkpoint.targetTokenizer = writer.targetTokenizer();
    checkpoint.promptFor = writer;
    checkpoint.promptWith = writer;
    checkpoint.abilities = recipe.abilities();
    checkpoint.languages = recipe.languages();
    // The user may know of a language that the makers do not name.
    if (!checkpoint.languages.serves(canonicalDirection(files.hints().direction)))
        checkpoint.languages = Recipe::named("general").languages();
    checkpoint.format += decoderOnlyMark;
    if (!recipe.isGeneral()) checkpoint.recipe = recipe.name();
}

}  // namespace dragoman
