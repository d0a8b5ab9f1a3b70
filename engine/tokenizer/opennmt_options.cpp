#include <unicode/uchar.h>

#include <map>
#include <set>

#include "engine/tokenizer/opennmt.h"

namespace dragoman {

OpenNmtOptions OpenNmtOptions::read(const JsonFile& options) {
    static const std::map<std::string, bool OpenNmtOptions::*> flags{
        {"joiner_annotate", &OpenNmtOptions::joinerAnnotate},
        {"joiner_new", &OpenNmtOptions::joinerNew},
        {"spacer_annotate", &OpenNmtOptions::spacerAnnotate},
        {"spacer_new", &OpenNmtOptions::spacerNew},
        {"case_markup", &OpenNmtOptions::caseMarkup},
        {"soft_case_regions", &OpenNmtOptions::softCaseRegions},
        {"no_substitution", &OpenNmtOptions::noSubstitution},
        {"preserve_placeholders", &OpenNmtOptions::preservePlaceholders},
        {"preserve_segmented_tokens", &OpenNmtOptions::preserveSegmentedTokens},
        {"segment_case", &OpenNmtOptions::segmentCase},
        {"segment_numbers", &OpenNmtOptions::segmentNumbers},
        {"segment_alphabet_change", &OpenNmtOptions::segmentAlphabetChange}};
    static const std::map<std::string, Mode> modes{{"none", Mode::None},
                                                   {"space", Mode::Space},
                                                   {"char", Mode::Char},
                                                   {"conservative", Mode::Conservative},
                                                   {"aggressive", Mode::Aggressive}};
    // The last ones are for training, or name the files that the caller finds.
    static const std::set<std::string> others{
        "mode",     "joiner",        "segment_alphabet",     "lang",           "bpe_dropout",
        "sp_alpha", "sp_nbest_size", "vocabulary_threshold", "bpe_model_path", "sp_model_path"};
    const auto mode = options.get<std::string>("mode");
    if (!modes.contains(mode))
        throw FileError(options.path(), "\"{}\" is no mode of OpenNMT's tokenizer", printable(mode));
    OpenNmtOptions read{modes.at(mode), options.get("joiner", std::string(usualJoiner))};
    if (read.joiner.empty()) throw FileError(options.path(), "the tokenizer's \"joiner\" is empty");
    for (const auto& [key, value] : options.root().items()) {
        if (flags.contains(key))
            read.*flags.at(key) = options.get(key, false);
        else if (!others.contains(key) && !value.is_null() && value != false && value != Json(""))
            throw FileError(options.path(),
                            "the tokenizer has the option {}, which Dragoman does not implement",
                            printable(key));
    }
    for (const std::string& name : options.get<std::vector<std::string>>("segment_alphabet", {})) {
        read.segmentAlphabet.push_back(u_getPropertyValueEnum(UCHAR_SCRIPT, name.c_str()));
        if (read.segmentAlphabet.back() < 0)
            throw FileError(options.path(), "\"{}\" is no alphabet", printable(name));
    }
    read.segmentCase |= read.caseMarkup;
    return read;
}

}  // namespace dragoman
