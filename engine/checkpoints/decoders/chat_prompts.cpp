#include <re2/re2.h>

#include "engine/checkpoints/decoders/decoders.h"
#include "engine/checkpoints/language_tags.h"
#include "engine/support/remedies.h"
#include "engine/support/resources.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

constexpr std::string_view textSlot = "{text}";

const Json& knownPrompts() {
    static const Json all = Json::parse(resource("models/prompts.json"));
    return all;
}

/// Hugging Face's cache has the name two folders up.
std::string folderNameOf(const ModelFiles& files) {
    const fs::path folder = fs::canonical(files.folder());
    const bool isSnapshot = folder.parent_path().filename() == "snapshots";
    return (isSnapshot ? folder.parent_path().parent_path() : folder).filename().string();
}

/// The entry of a known model, or else the general one, which is the last.
const Json& recipeFor(const ModelFiles& files, const ChatClues& clues) {
    const Json& recipes = knownPrompts()["models"];
    const std::string names =
        clues.name + " " + (files.chosen().ends_with(".gguf") ? "" : folderNameOf(files));
    const std::string& saved = files.hints().recipe;
    const auto found = std::ranges::find_if(recipes, [&](const Json& each) {
        return saved.empty()
                   ? RE2::PartialMatch(names, RE2("(?i)" + each["match"].get<std::string>(), RE2::Latin1))
                   : each["name"] == saved;
    });
    return found == recipes.end() ? recipes.back() : *found;
}

/// The one that is named, or else the first whose control tokens the model and its chat template have.
const Json* frameFor(const Json& recipe, const Tokenizer& tokenizer, const std::string& chatTemplate) {
    for (const Json& frame : knownPrompts()["frames"]) {
        if (recipe.contains("frame")) {
            if (frame["name"] == recipe["frame"]) return &frame;
            continue;
        }
        const auto marks = frame.value("marks", std::vector<std::string>());
        const auto isShown = [&](const std::string& mark) {
            return contains(chatTemplate, mark) ||
                   (chatTemplate.empty() && recipe["name"] != "general" && tokenizer.find(mark));
        };
        if (!marks.empty() && std::ranges::all_of(marks, isShown)) return &frame;
    }
    return nullptr;
}

/// Turns a frame and an instruction into tokens. Only the frame can have control tokens.
class PromptWriter {
public:
    PromptWriter(std::shared_ptr<const ByteBpe> bpe, SharedTokenizer plain, const Json& frame,
                 const std::string& instruction)
        : bpe_(std::move(bpe)), plain_(std::move(plain)) {
        const std::size_t slot = instruction.find(textSlot);
        before_ = {{frame.value("start_token", true) ? bpe_->startToken : std::nullopt}};
        append(frame["before"], before_);
        before_.back().text += instruction.substr(0, slot);
        after_ = {{{}, instruction.substr(slot + textSlot.size())}};
        append(frame["after"], after_);
        // Such a space is a part of the text's first token.
        spacesSource_ = before_.back().text.empty() ? takesSpace(before_.size() == 1)
                                                    : before_.back().text.ends_with(' ');
        if (before_.back().text.ends_with(' ')) before_.back().text.pop_back();
    }

    SharedTokenizer sourceTokenizer() const { return makeByteBpeTokenizer(bpe_, spacesSource_); }

    SharedTokenizer targetTokenizer() const {
        const std::string& last = after_.back().text;
        return makeByteBpeTokenizer(
            bpe_, last.empty() ? takesSpace(false) : !isSpace(characterBefore(last, last.size())));
    }

    Prompt operator()(const Direction& direction) const {
        Prompt prompt;
        for (const Stretch& stretch : before_) {
            if (stretch.control) prompt.before.push_back(*stretch.control);
            const std::string text =
                (takesSpace(&stretch == before_.data()) && !stretch.text.empty() ? " " : "") +
                filledIn(stretch.text, direction);
            std::ranges::copy(&stretch == &before_.back() ? encodeBeforeText(text) : plain_->encode(text),
                              std::back_inserter(prompt.before));
        }
        for (const Stretch& stretch : after_) {
            if (stretch.control) prompt.after.push_back(*stretch.control);
            const bool hasSpace = stretch.control && !stretch.text.empty() && takesSpace(false);
            std::ranges::copy(plain_->encode((hasSpace ? " " : "") + filledIn(stretch.text, direction)),
                              std::back_inserter(prompt.after));
        }
        return prompt;
    }

private:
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

    static std::string filledIn(std::string text, const Direction& direction) {
        for (const auto& [side, code] : {std::pair{"source", direction.from}, {"target", direction.to}}) {
            text = replaced(text, fmt::format("{{{}}}", side), languageName(code));
            text = replaced(text, fmt::format("{{{}_base}}", side), languageName(baseLanguage(code)));
            text = replaced(text, fmt::format("{{{}_code}}", side), code);
        }
        return text;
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
    std::vector<Stretch> before_;
    std::vector<Stretch> after_;
    bool spacesSource_ = false;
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

LanguagePairs askableLanguages() {
    std::vector<std::string> all{"en"};
    for (const std::string& tag : usualTags(TagStyle::M2m))
        if (const std::string code = languageOfTag(tag, TagStyle::M2m); code != "en") all.push_back(code);
    for (const Json& variant : knownPrompts()["variants"]) all.push_back(variant.get<std::string>());
    return {{{all, all}}};
}

}  // namespace

void setChatPrompts(Checkpoint& checkpoint, const ModelFiles& files,
                    const std::shared_ptr<const ByteBpe>& bpe, const ChatClues& clues) {
    const SharedTokenizer plain = makeByteBpeTokenizer(bpe, false);
    // Gemma 3 1B has a token for pictures beyond its weights.
    const int size = checkpoint.spec.decoder.vocabulary;
    if (size >= plain->size() || std::count(bpe->isControl.begin() + size, bpe->isControl.end(), false) > 0)
        plain->requireSize(size);
    const Json& recipe = recipeFor(files, clues);
    const Json* frame = frameFor(recipe, *plain, clues.chatTemplate);
    const std::string& given = files.hints().prompt;
    if (frame == nullptr && (given.empty() || !clues.chatTemplate.empty()))
        throw FileError(
            bpe->vocabulary.file, "{}",
            clues.chatTemplate.empty()
                ? fmt::format("the model has no chat template, so it may not follow instructions; {}",
                              remedy::namePrompt)
                : "the model's chat template is of a kind that Dragoman does not know");
    if (frame == nullptr) frame = &knownPrompts()["frames"].back();
    const PromptWriter writer(bpe, plain, *frame,
                              given.empty()               ? recipe["prompt"].get<std::string>()
                              : contains(given, textSlot) ? given
                                                          : fmt::format("{}\n\n{}", given, textSlot));
    setEndTokens(*frame, clues, *bpe, checkpoint.spec);
    checkpoint.sourceTokenizer = writer.sourceTokenizer();
    checkpoint.targetTokenizer = writer.targetTokenizer();
    checkpoint.promptFor = writer;
    checkpoint.languages = askableLanguages();
    checkpoint.format += decoderOnlyMark;
    if (recipe["name"] != "general") checkpoint.recipe = recipe["name"];
}

}  // namespace dragoman
