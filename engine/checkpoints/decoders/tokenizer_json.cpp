#include "engine/checkpoints/decoders/decoders.h"

namespace dragoman {
namespace {

/// Hugging Face's tokenizer.json, as far as language models use it.
class TokenizerJson {
public:
    explicit TokenizerJson(const JsonFile& file) : file_(file) { bpe_.vocabulary.file = file.path(); }

    ByteBpe read() {
        const Json& root = file_.root();
        const Json& model = root.at("model");
        if (model.value("type", "BPE") != "BPE") refuse(model);
        readPieces(model.at("vocab"), root.value("added_tokens", Json::array()));
        for (const Json& rule : model.at("merges"))
            rule.is_string() ? bpe_.addMerge(rule.get<std::string>())
                             : bpe_.addMerge(rule.at(0).get<std::string>(), rule.at(1).get<std::string>());
        bpe_.takesWholePieces = model.value("ignore_merges", false);
        for (const Json& step : stepsOf(root.value("normalizer", Json()), "normalizers"))
            readNormalizer(step);
        for (const Json& step : stepsOf(root.value("pre_tokenizer", Json()), "pretokenizers"))
            readSplitter(step);
        for (const Json& step : stepsOf(root.value("post_processor", Json()), "processors"))
            if (step.at("type") == "TemplateProcessing") readStartToken(step.at("single").at(0));
        if (bpe_.isByteLevel == marksSpaces_) refuse(model);
        return std::move(bpe_);
    }

private:
    [[noreturn]] void refuse(const Json& step) const {
        throw FileError(file_.path(), "Dragoman does not implement \"{}\" as this tokenizer has it",
                        printable(step.value("type", "BPE")));
    }

    static std::vector<Json> stepsOf(const Json& part, const char* list) {
        if (part.is_null()) return {};
        return part.at("type") == "Sequence" ? part.at(list).get<std::vector<Json>>()
                                             : std::vector<Json>(1, part);
    }

    std::uint64_t idIn(const Json& id) const {
        if (!id.is_number_unsigned())
            throw FileError(file_.path(), "is damaged: a token's id is no whole number");
        return id.get<std::uint64_t>();
    }

    void readPieces(const Json& pieces, const Json& added) {
        const std::size_t size = pieces.size() + added.size();
        for (const auto& [piece, id] : pieces.items()) bpe_.vocabulary.place(piece, idIn(id), size);
        for (const Json& each : added)
            bpe_.vocabulary.place(each.at("content").get<std::string>(), idIn(each.at("id")), size);
        bpe_.isControl.resize(bpe_.vocabulary.pieces.size());
        // Some that steer a model, such as <think>, are not called special.
        for (const Json& each : added)
            bpe_.isControl.at(idIn(each.at("id"))) =
                each.value("special", false) || isSteering(each.at("content").get<std::string>());
    }

    void readNormalizer(const Json& step) {
        const Json& type = step.at("type");
        if (type == "NFC")
            bpe_.composes = true;
        else if (type == "Prepend" && step.at("prepend") == spaceMark)
            bpe_.spacePrefix = ByteBpe::SpacePrefix::AfterEachControl;
        else if (type == "Replace" && step.at("pattern").value("String", "") == " " &&
                 step.at("content") == spaceMark)
            marksSpaces_ = true;
        else
            refuse(step);
    }

    void readSplitter(const Json& step) {
        using enum ByteBpe::SpacePrefix;
        const Json& type = step.at("type");
        if (type == "Digits") {
            bpe_.patterns.emplace_back(step.value("individual_digits", false) ? R"(\p{N})" : R"(\p{N}+)");
        } else if (type == "ByteLevel" && !step.value("add_prefix_space", false)) {
            bpe_.isByteLevel = true;
            if (step.value("use_regex", true)) bpe_.patterns.emplace_back(gpt2Pattern);
        } else if (type == "Metaspace" && step.at("replacement") == spaceMark) {
            marksSpaces_ = true;
            const std::string scheme =
                step.value("prepend_scheme", step.value("add_prefix_space", true) ? "always" : "never");
            bpe_.spacePrefix = scheme == "always" ? AfterEachControl : scheme == "first" ? First : None;
            if (step.value("split", true)) bpe_.patterns.emplace_back(" [^ ]*");
        } else if (type == "Split" && step.at("pattern").contains("Regex") &&
                   step.at("behavior") == "Isolated") {
            bpe_.patterns.push_back(step.at("pattern").at("Regex").get<std::string>());
        } else if (type != "Split" || !marksSpaces_ || step.at("pattern").value("String", "") != " ") {
            // Gemma splits at spaces, when none is left.
            refuse(step);
        }
    }

    void readStartToken(const Json& first) {
        if (!first.contains("SpecialToken")) return;
        const auto found = bpe_.vocabulary.ids.find(first.at("SpecialToken").at("id").get<std::string>());
        if (found == bpe_.vocabulary.ids.end())
            throw FileError(file_.path(), "is damaged: its start token is no piece");
        bpe_.startToken = found->second;
    }

    const JsonFile& file_;
    ByteBpe bpe_;
    bool marksSpaces_ = false;
};

}  // namespace

std::shared_ptr<const ByteBpe> readTokenizerJson(const JsonFile& file) try {
    return std::make_shared<ByteBpe>(TokenizerJson(file).read());
} catch (const Json::exception&) {
    throw FileError(file.path(), "is damaged, or is not a tokenizer");
}

}  // namespace dragoman
