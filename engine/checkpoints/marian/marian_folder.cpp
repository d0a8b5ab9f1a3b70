#include <re2/re2.h>

#include "engine/checkpoints/language_tags.h"
#include "engine/checkpoints/marian/marian_network.h"
#include "engine/checkpoints/readers.h"
#include "engine/checkpoints/tokenizer_choice.h"
#include "engine/support/unpacker.h"
#include "engine/support/yaml.h"

namespace dragoman {
namespace {

using Side = ModelFiles::Side;

constexpr const char* modelPattern = R"(.*\.npz|model.*\.bin|.*intgemm.*\.bin)";

/// The files that make up a model, by their names in its folder.
struct Parts {
    std::string model;
    std::array<std::string, 2> vocabularies;
    std::string shortlist;
    Shortlist::Pruning pruning;
};

/// A configuration may have been written on another machine, and must never lead out of the folder.
std::string nameInFolder(const ModelFiles& files, const std::string& written) {
    const fs::path path = fs::path(written).lexically_normal();
    if (staysInside(path) && files.has(path.string())) return path.string();
    return path.filename() == ".." ? "" : path.filename().string();
}

JsonFile readConfig(const fs::path& file) {
    return parseYaml(readUnpacked(file, maxYamlBytes), file);
}

/// The decoder's configuration, or blank if the model has none.
std::string configNameIn(const ModelFiles& files) {
    if (!files.chosen().empty()) return files.chosen().ends_with(".yml") ? files.chosen() : "";
    for (const char* pattern :
         {R"(config\.intgemm8bitalpha\.yml)", R"(decoder\.yml)", R"((config.*|.*decoder)\.yml)"})
        if (const auto names = files.matching(pattern); !names.empty()) return names.front();
    return {};
}

Parts partsIn(const JsonFile& config, const ModelFiles& files) {
    const auto models = config.get<std::vector<std::string>>("models");
    if (models.size() != 1)
        throw FileError(config.path(), "names {} models, and Dragoman does not run ensembles", models.size());
    const auto vocabularies = config.get<std::vector<std::string>>("vocabs");
    if (vocabularies.size() != 2)
        throw FileError(config.path(), "names {} vocabularies, and Dragoman runs only models with two",
                        vocabularies.size());
    Parts parts{nameInFolder(files, models[0]),
                {nameInFolder(files, vocabularies[0]), nameInFolder(files, vocabularies[1])}};
    const auto shortlist = config.get<std::vector<Json>>("shortlist", {});
    if (!shortlist.empty() && shortlist[0].is_string()) parts.shortlist = nameInFolder(files, shortlist[0]);
    const auto number = [&](std::size_t i, double usual) {
        return i < shortlist.size() && shortlist[i].is_number()
                   ? std::clamp<double>(shortlist[i], 0, maxVocabulary)
                   : usual;
    };
    parts.pruning = {static_cast<int>(number(1, parts.pruning.firstTokens)),
                     static_cast<int>(number(2, parts.pruning.bestTokens)), number(3, 0)};
    return parts;
}

/// The two languages in a name such as vocab.deen.spm, or nothing.
std::string pairIn(const std::string& name) {
    std::string pair;
    RE2::PartialMatch(name, R"(^(?:model|(?:src|trg)?vocab|lex(?:\.\d+)*)\.([a-z]{4})\.)", &pair);
    return pair == "best" ? "" : pair;
}

/// The one file whose name fits a pattern, and is not for other languages than `pairs`, of which the first is
/// best.
std::string onlyFile(const ModelFiles& files, const char* pattern, std::vector<std::string> pairs) {
    const std::vector<std::string> all = files.matching(pattern);
    pairs.emplace_back();
    for (const std::string& pair : pairs) {
        std::vector<std::string> names;
        std::ranges::copy_if(all, std::back_inserter(names), [&](const std::string& name) {
            return pairs.front().empty() || pairIn(name) == pair;
        });
        if (names.size() > 1)
            throw FileError(files.folder(),
                            "has both {} and {}, and no decoder.yml that says which to use; put the model in "
                            "a folder of its own",
                            names[0], names[1]);
        if (!names.empty()) return names.front();
    }
    return {};
}

/// Firefox's models come with no configuration, and their names tell the parts. Both directions may share a
/// vocabulary. Firefox has switched their shortlists off, since they cost quality.
Parts partsByName(const ModelFiles& files) {
    Parts parts{files.chosen().empty() ? onlyFile(files, modelPattern, {}) : files.chosen()};
    const std::string pair = pairIn(parts.model);
    parts.vocabularies = {onlyFile(files, R"((src\.?vocab|vocab\.src).*\.(spm|yml)|.*\.src\.vocab)", {pair}),
                          onlyFile(files, R"((trg\.?vocab|vocab\.trg).*\.(spm|yml)|.*\.trg\.vocab)", {pair})};
    if (parts.vocabularies[0].empty())
        parts.vocabularies.fill(onlyFile(files, R"((.*[._-])?vocab.*\.(spm|yml))",
                                         {pair, (pair + pair).substr(pair.size() / 2, pair.size())}));
    for (std::string& name : parts.vocabularies)
        if (name.empty()) name = "vocab.spm";
    return parts;
}

TokenizerFiles tokenizerFilesOf(ModelFiles& files, const std::string& name, Side side,
                                const std::shared_ptr<const Vocabulary>& known) {
    if (name.ends_with(".spm")) return {files.pieces(side, {name})};
    if (name.ends_with(".fsv"))
        throw FileError(files.locate(name), "is a factored vocabulary, which Dragoman does not implement");
    const fs::path file = files.use(name);
    const auto read = name.ends_with(".yml") || name.ends_with(".yaml") ? Vocabulary::readYaml
                      : name.ends_with(".json")                         ? Vocabulary::readJson
                                                                        : Vocabulary::readLines;
    TokenizerClues clues{
        .vocabulary = known && known->file == file ? known : std::make_shared<Vocabulary>(read(file)),
        .names = {side == Side::Source ? "source.spm" : "target.spm"},
        .needsPieces = true};
    TokenizerFiles found = findTokenizer(files, side, clues);
    // OPUS-MT's scripts also normalize punctuation.
    if (found.moses) found.moses->normalizer = MosesOptions::Normalizer::Full;
    return found;
}

}  // namespace

bool holdsNativeMarian(const ModelFiles& files) {
    if (files.chosen().empty()) return !configNameIn(files).empty() || !files.matching(modelPattern).empty();
    return RE2::FullMatch(files.chosen(), R"(.*\.(yml|npz|bin))") &&
           !files.chosen().starts_with("pytorch_model");
}

Checkpoint openNativeMarian(ModelFiles& files) {
    const std::string configName = configNameIn(files);
    const Parts parts =
        configName.empty() ? partsByName(files) : partsIn(readConfig(files.use(configName)), files);
    MarianNetwork network = readMarianNetwork(files.use(parts.model));
    Checkpoint checkpoint{.format = network.isFromBergamot ? "Bergamot" : "Marian",
                          .spec = network.spec,
                          .openWeights = std::move(network.openWeights)};

    const TokenizerFiles source = tokenizerFilesOf(files, parts.vocabularies[0], Side::Source, nullptr);
    setTokenizers(checkpoint, source,
                  tokenizerFilesOf(files, parts.vocabularies[1], Side::Target, source.vocabulary));
    checkpoint.spec.endToken = checkpoint.targetTokenizer->require("</s>");
    setPrompts(checkpoint, {TagStyle::Opus, namedLanguages(files)});
    // With two vocabularies a shortlist lacks the pieces of the source, so names could not be copied.
    if (!parts.shortlist.empty() && checkpoint.sourceTokenizer == checkpoint.targetTokenizer)
        checkpoint.openShortlist = [file = files.use(parts.shortlist), pruning = parts.pruning,
                                    from = checkpoint.sourceTokenizer, to = checkpoint.targetTokenizer] {
            return Shortlist::readLexical(file, {*from, *to}, pruning);
        };
    return checkpoint;
}

}  // namespace dragoman
