#pragma once

#include "kernels/cuda/stream.h"
#include "kernels/cuda/weight_layout.h"

namespace dragoman::cuda {

enum class Element { Float32, Float16, Int32 };

/// An op's input, or the sums of a product that still lack their scales and bias.
struct ScaledMatrix {
    Element element = Element::Float32;
    const void* values = nullptr;
    int stride = 0;
    float scale = 1;
    const RowScale* rowScales = nullptr;  // optional
    OutputScaling columns;
};

/// What becomes of a product's values. Each part is optional.
struct Epilogue {
    Activation activation = Activation::None;
    Combine combine = Combine::Assign;
    const float* earlier = nullptr;  // what they are combined with
    float* output = nullptr;
    int stride = 0;  // of both
    // As in KvCacheWriteOp.
    const KvSlot* slots = nullptr;
    void* cache = nullptr;
    Format cacheFormat = Format::Float32;
    int cacheWidth = 0;
    int firstCachedColumn = 0;
};

struct RowNorm {
    const float* gain = nullptr;  // null: no norm
    const float* bias = nullptr;  // optional
    bool centres = false;
    float epsilon = 0;
    float* output = nullptr;  // optional, and without gaps: where the rows go once they are normalized
};

/// Rows in the format of the weights that cuBLAS is to multiply them with.
struct ProductInputs {
    Format format = Format::Float32;
    void* values = nullptr;
    int stride = 0;
    RowScale* scales = nullptr;  // not for Float32
};

/// Float16 inputs are scaled by a power of two, which is exact, so that a row's largest is about this. T5's
/// activations, which can be far beyond float16, then neither overflow nor lose bits.
inline constexpr float halfInputPeak = 0x1p14F;

/// All that lies between two of cuBLAS's products, in this order. Each stage is optional.
struct RowPass {
    ScaledMatrix source;
    int rows = 0;
    int width = 0;
    Epilogue epilogue;
    RowNorm norm;
    ProductInputs next;
};

inline constexpr int maxFusedRows = 8;

/// A whole product of a few rows, with the same rounding of its inputs as cuBLAS's gets.
struct FusedProduct {
    ScaledMatrix input;  // with no scales
    int rows = 0;
    RowNorm norm;  // whose output is not the input
    DeviceWeights weights;
    Epilogue epilogue;
};
bool canFuse(Index rows, const DeviceWeights& weights);

/// A product with weights in blocks. The inputs are spoiled: they are quantized where they lie.
struct BlockProduct {
    float* inputs = nullptr;  // with the weights' stride
    int rows = 0;
    DeviceWeights weights;
    float* sums = nullptr;  // for the weights' padded outputs
};

// Each function queues kernels on the stream, and returns at once.

void embed(const Stream& stream, const EmbedOp& op);
void run(const Stream& stream, const RowPass& pass);
void run(const Stream& stream, const FusedProduct& product);
void run(const Stream& stream, const BlockProduct& product);
void rotate(const Stream& stream, const RotaryOp& op);
void recur(const Stream& stream, const RecurOp& op);
void attend(const Stream& stream, const AttendOp& op);
/// The rest of the op, once the output layer's sums are there.
void pickTokens(const Stream& stream, const PredictOp& op, const ScaledMatrix& logits);

void openSearches(const Stream& stream, const SearchOp& op);
void planSearches(const Stream& stream, const SearchOp& op);
void advanceSearches(const Stream& stream, const SearchOp& op);
void closeSearches(const Stream& stream, const SearchOp& op);

}  // namespace dragoman::cuda
