#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

// Small models with seeded weights, in the files that Transformers writes.
namespace dragoman::testing {

enum class Family { Marian, T5, GatedT5, M2m, Nllb, Mbart, Gemma };

struct TinyModel {
    Family family = Family::Marian;
    int width = 32;
    int pieces = 200;
    std::string from = "en";
    std::string to = "de";
    /// For T5: how many times too large one neuron of the last feed-forward layer is, without changing the
    /// result.
    float outlier = 1;
    /// For Marian: a bias on the decoder's keys, which the softmax cancels.
    float keyBias = 0;
};

struct PlainTensor {
    std::vector<int> shape;
    std::vector<float> values;  // exact in bfloat16 and in float16
};

std::map<std::string, PlainTensor> tensorsOf(const TinyModel& model);

/// Returns `folder`.
std::filesystem::path writeModel(const std::filesystem::path& folder, const TinyModel& model = {});

/// Writes two safetensors files and their index.
void shardWeights(const std::filesystem::path& folder, const std::map<std::string, PlainTensor>& tensors);

/// `type` is F32, F16 or BF16.
std::string bytesOf(const PlainTensor& tensor, const std::string& type);
std::string safetensorsOf(const std::map<std::string, PlainTensor>& tensors, const std::string& type);

}  // namespace dragoman::testing
