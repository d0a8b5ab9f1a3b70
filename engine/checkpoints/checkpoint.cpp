#include "engine/checkpoints/checkpoint.h"

#include "engine/checkpoints/model_file_kinds.h"
#include "engine/checkpoints/readers.h"
#include "engine/support/remedies.h"

namespace dragoman {
namespace {

void refuseByName(const ModelFiles& files, const std::string& name) {
    const ModelFileKind* kind = modelFileKindOf(name);
    if (kind != nullptr && kind->role == ModelFileKind::Role::Archive)
        throw FileError(files.locate(name), "is an archive; {}", remedy::importArchive);
    if (kind != nullptr && kind->role == ModelFileKind::Role::Unread)
        throw FileError(files.locate(name), "is in the {} format, which Dragoman does not read",
                        kind->format);
}

Checkpoint openAnyFormat(ModelFiles& files) {
    refuseByName(files, files.chosen());
    if (holdsGguf(files)) return openGguf(files);
    if (holdsNemo(files) && holdsTrainingCheckpoint(files) && files.chosen().empty() &&
        !files.matching(R"(.*\.nemo)").empty())
        throw FileError(files.folder(),
                        "has a .nemo file and another checkpoint; name the file that you mean");
    if (holdsNemo(files)) return openNemo(files);
    if (holdsCTranslate2(files)) return openCTranslate2(files);
    if (holdsTrainingCheckpoint(files)) return openTrainingCheckpoint(files);
    const bool hasConfig = files.has("config.json");
    if (holdsNativeMarian(files) &&
        !(hasConfig && files.chosen().empty() && JsonFile(files.locate("config.json")).has("model_type")))
        return openNativeMarian(files);
    if (hasConfig && files.has("model.00.safetensors"))
        throw FileError(files.folder(),
                        "is a model of Eole, which Dragoman does not read; convert it for CTranslate2");
    if (hasConfig || files.has("model.safetensors") || files.has("pytorch_model.bin"))
        return openHuggingFace(files);
    if (files.chosen().empty()) {
        for (const std::string& name : files.matching(".*")) refuseByName(files, name);
        for (const fs::directory_entry& entry : fs::directory_iterator(files.folder()))
            if (entry.is_directory() && (looksLikeModel(entry) || fs::exists(entry.path() / "config.json")))
                throw FileError(
                    files.folder(),
                    "is not a model itself, but has some in folders such as {}; take one at a time",
                    entry.path().filename().string());
    }
    throw FileError(
        files.chosen().empty() ? files.folder() : files.locate(files.chosen()),
        "is not a model that Dragoman knows. It reads these files, with those that belong beside them: {}",
        modelFilesInWords());
}

void applyHints(const ModelFiles& files, Checkpoint& checkpoint) {
    const Hints& hints = checkpoint.hints = files.hints();
    checkpoint.hints.recipe = checkpoint.recipe;
    if (!hints.source.words.empty() && !checkpoint.takesWordsHint)
        throw FileError(files.folder(), "a model of this format ({}) says itself how its text is split",
                        checkpoint.format);
    if (!hints.target.dictionary.empty() && checkpoint.format != "fairseq")
        throw FileError(files.folder(), "a model of this format ({}) takes no dictionary", checkpoint.format);
    if (hints.direction == Direction() && hints.prompt.empty()) return;
    const Direction said = canonicalDirection(hints.direction);
    // A decoder-only model has it in its frame already.
    const Tokens prompt =
        checkpoint.sourceTokenizer->encodePrompt(checkpoint.spec.isDecoderOnly ? "" : hints.prompt);
    const LanguagePairs own = checkpoint.languages;
    if (prompt.empty() && !own.serves(said) && own.sources().size() + own.targets().size() > 2)
        throw FileError(files.folder(), "the model does not translate {}; it has {}", describe({said}),
                        own.summary());
    checkpoint.promptFor = [own, prompt, start = checkpoint.sourceTokenizer->find("<s>"),
                            promptFor = checkpoint.promptFor](const Direction& direction) {
        Prompt whole = promptFor(own.match(direction).value_or(own.match({}).value()));
        if (prompt.empty()) return whole;
        std::erase_if(whole.before, [&](TokenId token) { return token != start; });
        whole.before.insert(whole.before.end(), prompt.begin(), prompt.end());
        return whole;
    };
    const auto side = [](const std::string& code, std::vector<std::string> named) {
        return code.empty() && !named.empty() ? std::move(named) : std::vector{code};
    };
    const std::vector<std::string> group = languagesOfGroup(hints.direction.from);
    if (said != Direction{})
        checkpoint.languages = {{{group.empty() ? side(said.from, own.sources(said.to)) : group,
                                  side(said.to, own.targets(said.from))}}};
}

}  // namespace

SharedTokenizer Checkpoint::tokenizerFor(const Direction& direction, ModelFiles::Side side) const {
    const bool isSource = side == ModelFiles::Side::Source;
    const SharedTokenizer& plain = isSource ? sourceTokenizer : targetTokenizer;
    const auto moses = mosesFor ? mosesFor(direction, side) : std::nullopt;
    return moses ? withMoses(plain, *moses, isSource ? direction.from : direction.to) : plain;
}

Checkpoint openCheckpoint(const fs::path& path, const Hints& hints) {
    ModelFiles files(path, hints);
    Checkpoint checkpoint = openAnyFormat(files);
    if (!checkpoint.languages.serves({})) checkpoint.languages = LanguagePairs::of({});
    applyHints(files, checkpoint);
    checkpoint.path = path;
    checkpoint.files = files.used();
    return checkpoint;
}

}  // namespace dragoman
