#pragma once

#include "kernels/cuda/stream.h"

namespace dragoman::cuda {

// Each function queues kernels on the stream, and returns at once.

/// The rows of an input, made ready for a product with weights of one format.
struct ProductInputs {
    Format format = Format::Float32;
    void* values = nullptr;
    float* scales = nullptr;  // for Float16: what each row's products are to be multiplied by
};

/// What cuBLAS made of Factors.
struct Products {
    const float* values = nullptr;
    int stride = 0;
    const float* scales = nullptr;  // optional
    const float* bias = nullptr;    // optional
};

/// Of one run of a row's logits.
struct SegmentMass {
    float peak = 0;
    float sum = 0;  // of exp(logit - peak)
};
inline constexpr int segmentTokens = 512;

/// Memory for the two stages of a prediction: for each row and segment, a mass and the best tokens.
struct Partials {
    SegmentMass* masses = nullptr;
    ScoredToken* tokens = nullptr;
};

void embed(const Stream& stream, const EmbedOp& op);
/// `norm` is optional. Float32 factors may be the input itself.
void makeFactors(const Stream& stream, const float* input, int rows, int width, const Norm* norm,
                 const ProductInputs& factors);
void finishLinear(const Stream& stream, const LinearOp& op, const Products& products);
void writeKvCache(const Stream& stream, const KvCacheWriteOp& op);
void recur(const Stream& stream, const RecurOp& op);
void attend(const Stream& stream, const AttendOp& op);
/// The rest of the op, once the output layer's products are there.
void pickTokens(const Stream& stream, const PredictOp& op, const Products& logits, const Partials& partials);

void openSearches(const Stream& stream, const SearchOp& op);
void planSearches(const Stream& stream, const SearchOp& op);
void advanceSearches(const Stream& stream, const SearchOp& op);

}  // namespace dragoman::cuda
