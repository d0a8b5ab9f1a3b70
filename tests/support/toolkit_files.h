#pragma once

#include "engine/support/json_file.h"
#include "tests/support/tiny_model.h"

// The tiny models again, in the files of fairseq, OpenNMT-py and NeMo.
namespace dragoman::testing {

using PlainTensors = std::map<std::string, PlainTensor>;

std::string pickledText(const std::string& text);
/// An object with "class" is pickled as an instance of that, and one with "tensor" as the tensor of that
/// name.
std::string pickleOf(const Json& value, const PlainTensors& tensors = {});
/// Each tensor's storage has the tensor's name.
Json stateDictionaryOf(const PlainTensors& tensors);
/// PyTorch's legacy form.
std::string torchFileOf(const std::string& pickle, const PlainTensors& tensors);

/// What is about to be saved, so that a test can change it.
struct Training {
    Json options;
    PlainTensors tensors;

    /// Puts each match of a regular expression in the tensors' names right.
    void rename(const std::string& pattern, const std::string& replacement);
};

/// The network of Family::M2m.
Training fairseqTraining();
Training openNmtTraining();
/// That of Family::Mbart.
Training nemoTraining();

// Each writes its side files too, and returns the checkpoint's path.
std::filesystem::path writeFairseq(const std::filesystem::path& folder,
                                   const Training& training = fairseqTraining());
std::filesystem::path writeOpenNmt(const std::filesystem::path& folder,
                                   const Training& training = openNmtTraining());
std::filesystem::path writeNemo(const std::filesystem::path& folder,
                                const Training& training = nemoTraining());

/// Pieces for text that Moses and these codes have split: each ASCII sign with and without @@, and a few
/// more.
std::vector<std::string> bpePieces(std::size_t count);
inline constexpr const char* bpeCodes =
    "#version: 0.2\nt h\nth e</w>\ni s</w>\n@ -\n@- @</w>\n& q\n&q u\n&qu o\n&quo t\n&quot ;</w>\n";

}  // namespace dragoman::testing
