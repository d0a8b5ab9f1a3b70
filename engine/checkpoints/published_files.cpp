#include <re2/re2.h>

#include "engine/checkpoints/readers.h"

namespace dragoman {

FilesToRead filesToRead(const std::vector<std::string>& published, const std::string& model) {
    const auto matching = [&](const std::string& pattern) {
        std::vector<std::string> names;
        std::ranges::copy_if(published, std::back_inserter(names),
                             [form = std::make_shared<RE2>(pattern)](const std::string& name) {
                                 return isPlainName(name) && RE2::FullMatch(name, *form);
                             });
        return names;
    };
    const auto has = [&](const std::string& pattern) { return !matching(pattern).empty(); };
    std::string description =
        R"((generation_|tokenizer_)?config\.json|(target_)?vocab\.json|(metadata|added_tokens)\.json|.*\.(spm|model|bpe)|vocab-(src|tgt)\.json|merges\.txt)";
    // It lists the language tags where no vocabulary file does.
    if (has(R"(sentencepiece\.bpe\.model)") && !has(R"(vocab\.json|model\.bin)"))
        description += R"(|tokenizer\.json)";
    // Decoder-only models have no other tokenizer that Dragoman reads.
    if (!has(R"(.*\.spm|s.*piece.*\.model)"))
        description += R"(|tokenizer\.json|chat_template\.(jinja|json))";

    for (const char* weights :
         {R"(model\.safetensors)", R"(model\.safetensors\.index\.json|model-\d+-of-\d+\.safetensors)",
          R"(pytorch_model\.bin)", R"(pytorch_model\.bin\.index\.json|pytorch_model-\d+-of-\d+\.bin)"}) {
        if (!has(weights)) continue;
        if (!has(R"(config\.json)")) throw Error("{}: it has no config.json", model);
        return {matching(description), matching(weights)};
    }
    if (has(R"(model\.bin)") && has(R"(.*_vocabulary\.(json|txt))"))
        return {{}, matching(description + R"(|model\.bin|vmap\.txt|.*_vocabulary\.(json|txt))")};
    if (has(R"(.*\.npz|model.*\.bin(\.gz|\.zst)?)"))
        return {
            {},
            matching(
                R"((.*\.(npz|spm|bpe|yml)|(model|lex).*\.bin)(\.gz|\.zst)?|README\.md|model_info\.json)")};
    for (const char* gguf : {R"((?i).*q4_k_m\.gguf)", R"((?i).*q8_0\.gguf)", R"(.*\.gguf)"}) {
        std::vector<std::string> names = matching(gguf);
        std::erase_if(names, isGgufForPictures);
        if (names.size() == 1) return {{}, names};
    }
    if (matching(R"(.*\.nemo)").size() == 1) return {{}, matching(R"(.*\.nemo)")};
    if (matching(R"(.*\.pt)").size() == 1)
        return {{}, matching(R"(.*\.(pt|spm|model|bpe)|.*(dict.*\.txt|codes?))")};
    throw Error(
        "{}: the weights are missing: there is no model.safetensors, pytorch_model.bin, model.bin, .npz, "
        ".nemo or single .pt "
        "file",
        model);
}

}  // namespace dragoman
