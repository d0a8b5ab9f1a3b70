#include <re2/re2.h>

#include "engine/checkpoints/language_tags.h"
#include "engine/checkpoints/toolkits/toolkits.h"
#include "engine/support/remedies.h"
#include "engine/text/replacing.h"
#include "engine/text/unicode.h"

namespace dragoman {
namespace {

using Side = ModelFiles::Side;
using Strings = std::vector<std::string>;

/// A list, or one text with commas.
Strings listOption(const JsonFile& options, const std::string& key) {
    if (options.has(key) && options.root()[key].is_array()) return options.get<Strings>(key);
    const std::string text = replaced(textOption(options, key), ",", " ");
    Strings items;
    for (const TextSpan& span : splitAtSpaces(text)) items.emplace_back(span.in(text));
    return items;
}

/// As fairseq names them. A path in their place gives none.
std::vector<Direction> trainedPairs(const JsonFile& options) {
    std::vector<Direction> pairs;
    for (const std::string& each : listOption(options, "lang_pairs"))
        if (Direction pair; RE2::FullMatch(each, R"((\w+)-(\w+))", &pair.from, &pair.to))
            pairs.push_back(pair);
    return pairs;
}

class FairseqFolder {
public:
    FairseqFolder(ModelFiles& files, const JsonFile& options)
        : files_(files),
          options_(options),
          pairs_(trainedPairs(options)),
          isMultilingual_(options.has("lang_tok_style") || options.has("lang_pairs")) {}

    /// As it stands in the names of files. Blank if it is not known.
    std::string languageOf(Side side) const {
        const bool isSource = side == Side::Source;
        const Direction& said = files_.hints().direction;
        for (const std::string& code :
             {textOption(options_, isSource ? "source_lang" : "target_lang"), isSource ? said.from : said.to,
              pairs_.empty() ? ""
              : isSource     ? pairs_[0].from
                             : pairs_[0].to})
            if (isPlainName(code)) return code;
        return {};
    }

    SharedVocabulary vocabularyOf(Side side, int size) {
        const fs::path file = dictionaryOf(side, size);
        files_.useAs(importedName(side), file);
        if (last_ && last_->file == file && std::ssize(last_->pieces) == size) return last_;
        Vocabulary vocabulary = Vocabulary::readFairseq(file);
        if (isMultilingual_) addTags(vocabulary, size);
        if (std::ssize(vocabulary.pieces) != size)
            throw FileError(file, "does not match the model: it gives {} tokens, and the model has {}{}",
                            vocabulary.pieces.size(), size,
                            file.filename().string().starts_with("data_dict")
                                ? ". M2M-100 needs model_dict.128k.txt"
                                : "");
        return last_ = std::make_shared<Vocabulary>(std::move(vocabulary));
    }

    void setLanguages(Checkpoint& checkpoint) const {
        const TagStyle style =
            textOption(options_, "lang_tok_style") == "mbart" ? TagStyle::Mbart : TagStyle::M2m;
        const Index tags = std::ranges::count_if(
            last_->pieces, [&](const std::string& each) { return !codeInTag(each, style).empty(); });
        if (!isMultilingual_ && tags < manyLanguages) {
            const auto named = [&](const char* key) {
                return Strings{languageMeant(textOption(options_, key))};
            };
            return setPrompts(checkpoint, {.named = {named("source_lang"), named("target_lang")}});
        }
        // The published models of many languages leave this to the command line.
        const std::string lead = textOption(options_, "encoder_langtok");
        using Tag = TagPlaces::Tag;
        TagPlaces places{lead == "src"   ? Tag::Source
                         : lead == "tgt" ? Tag::Target
                                         : Tag::None,
                         isSwitchedOn(options_, "decoder_langtok")};
        if (lead.empty() && !places.leadsDecoder && tags >= manyLanguages) places = {Tag::Source, true};
        setPrompts(checkpoint, {.style = style, .places = places});
        if (checkpoint.targetTokenizer->find("__ace_Arab__")) checkpoint.licence = "CC-BY-NC-4.0";
        if (tags >= manyLanguages || pairs_.empty()) return;
        LanguagePairs trained;
        for (const Direction& pair : pairs_)
            if (const auto known = checkpoint.languages.match(canonicalDirection(pair)))
                trained.blocks.push_back({{known->from}, {known->to}});
        if (!trained.blocks.empty()) checkpoint.languages = trained;
    }

private:
    static constexpr Index manyLanguages = 50;

    static std::string importedName(Side side) {
        return side == Side::Source ? "dict.source.txt" : "dict.target.txt";
    }

    fs::path dictionaryOf(Side side, int size) const {
        if (const fs::path& given = files_.hintsFor(side).dictionary; !given.empty()) return given;
        const std::string usual =
            "dict." + (languageOf(side).empty() ? "LANGUAGE" : languageOf(side)) + ".txt";
        Strings names{importedName(side), nameBeside(textOption(options_, "fixed_dictionary")),
                      nameBeside(textOption(options_, side == Side::Source ? "source_dict" : "target_dict"))};
        std::ranges::copy(files_.matching(R"(model_dict.*\.txt)"), std::back_inserter(names));
        names.push_back(usual);
        for (const std::string& name : names)
            if (!name.empty() && files_.has(name)) return files_.locate(name);
        // With no name to go by, only the size can tell.
        const Strings all = files_.matching(R"(.*dict.*\.txt)");
        std::map<Strings, std::string> fitting;
        for (const std::string& name : all)
            if (Strings pieces = Vocabulary::readFairseq(files_.locate(name)).pieces;
                all.size() == 1 || std::ssize(pieces) == size)
                fitting.emplace(std::move(pieces), name);
        if (fitting.size() == 1) return files_.locate(fitting.begin()->second);
        throw FileError(files_.locate(isMultilingual_ && all.empty() ? "model_dict.txt" : usual),
                        "is missing. Put it there, or {}", remedy::nameDictionaries);
    }

    Strings taskLanguages() {
        if (const std::string name = nameBeside(textOption(options_, "lang_dict")); !name.empty())
            return files_.has(name) ? Vocabulary::readLines(files_.use(name)).pieces : Strings();
        if (Strings listed = listOption(options_, "langs"); !listed.empty())
            return contains(listed[0], "/") ? Strings() : listed;
        std::set<std::string> sorted;
        for (const Direction& pair : pairs_) sorted.insert({pair.from, pair.to});
        return {sorted.begin(), sorted.end()};
    }

    void addTags(Vocabulary& vocabulary, int size) {
        const bool isMbart = textOption(options_, "lang_tok_style") == "mbart";
        const Index lacking = size - std::ssize(vocabulary.pieces);
        Strings languages = taskLanguages();
        // NLLB may also have three tags that mark mined and back-translated data.
        constexpr Index dataTags = 3;
        if (Strings nllb = usualTags(TagStyle::Nllb);
            languages.empty() && (lacking == std::ssize(nllb) || lacking == std::ssize(nllb) + dataTags)) {
            std::ranges::replace(nllb, std::string("sat_Beng"), std::string("sat_Olck"));
            languages = nllb;
        }
        if (const std::string name = nameBeside(textOption(options_, "lang_dict"));
            languages.empty() && lacking > 0 && !name.empty())
            throw FileError(files_.locate(name),
                            "is missing. It lists the model's languages, in the order of their tags");
        for (const std::string& language : languages)
            if (const std::string tag = isMbart ? language : "__" + language + "__";
                lacking > 0 && !vocabulary.ids.contains(tag))
                vocabulary.add(tag);
        const Index rest = size - std::ssize(vocabulary.pieces);
        if (rest == (isMbart ? 1 : dataTags) && !languages.empty()) vocabulary.pieces.resize(size, "<mask>");
    }

    ModelFiles& files_;
    const JsonFile& options_;
    std::vector<Direction> pairs_;
    bool isMultilingual_;
    SharedVocabulary last_;
};

}  // namespace

Checkpoint openFairseq(ModelFiles& files, TorchFile& file, const fs::path& path) {
    const JsonFile options = fairseqOptions(file, path);
    if (options.has("prepend_bos") && options.has("langs") && !options.has("lang_pairs"))
        throw FileError(path, "the model is an mBART-25, and Dragoman runs only mBART-50");
    Checkpoint checkpoint{.format = "fairseq", .spec = readFairseqNetwork(file, options).spec};
    FairseqFolder folder(files, options);
    const auto tokenizerOf = [&](Side side, int size) {
        return findTokenizer(
            files, side,
            {.vocabulary = folder.vocabularyOf(side, size), .language = folder.languageOf(side)});
    };
    const TokenizerFiles source = tokenizerOf(Side::Source, checkpoint.spec.encoder.vocabulary);
    setTokenizers(checkpoint, source, tokenizerOf(Side::Target, checkpoint.spec.decoder.vocabulary));
    checkpoint.spec.startToken = checkpoint.spec.endToken = checkpoint.targetTokenizer->require("</s>");
    folder.setLanguages(checkpoint);
    checkpoint.openWeights = [path, options] {
        TorchFile again(Storage::ofFile(path));
        return readFairseqNetwork(again, options).weights;
    };
    return checkpoint;
}

}  // namespace dragoman
