#include "kernels/cuda/device_code.h"

namespace dragoman::cuda {
namespace {

struct FactorArguments {
    const float* input;
    int width;
    const float* gain;  // null: no norm
    const float* bias;
    bool centres;
    float epsilon;
    void* values;
    float* scales;
};

/// A block for each row. A Float16 row is scaled by a power of two, which is exact, so that its largest value
/// is near 2^14: T5's activations, which can be far beyond float16, then neither overflow nor lose bits.
template <class T>
__global__ void factorKernel(FactorArguments a) {
    const float* input = a.input + Index{blockIdx.x} * a.width;
    const auto eachColumn = [&](const auto& visit) {
        for (int i = threadIdx.x; i < a.width; i += blockDim.x) visit(i);
    };
    float mean = 0;
    float inverseSpread = 1;
    if (a.gain != nullptr) {
        if (a.centres) {
            eachColumn([&](int i) { mean += input[i]; });
            mean = acrossBlock(mean, Sum()) / a.width;
        }
        float squares = 0;
        eachColumn([&](int i) { squares += (input[i] - mean) * (input[i] - mean); });
        inverseSpread = 1 / sqrtf(acrossBlock(squares, Sum()) / a.width + a.epsilon);
    }
    const auto valueAt = [&](int i) {
        if (a.gain == nullptr) return input[i];
        return (input[i] - mean) * inverseSpread * a.gain[i] + (a.bias != nullptr ? a.bias[i] : 0);
    };

    float factor = 1;
    if constexpr (std::is_same_v<T, __half>) {
        float peak = 1e-20F;
        eachColumn([&](int i) { peak = fmaxf(peak, fabsf(valueAt(i))); });
        // The exponent's bits alone. An infinite peak stays so, and spreads to the scores, where it is
        // noticed.
        const float power =
            __int_as_float(__float_as_int(acrossBlock(peak, Largest())) & 0x7F800000) * 0x1p-14F;
        factor = 1 / power;
        if (threadIdx.x == 0) a.scales[blockIdx.x] = power;
    }
    T* values = static_cast<T*>(a.values) + Index{blockIdx.x} * a.width;
    eachColumn([&](int i) { put(values[i], valueAt(i) * factor); });
}

__device__ float activated(float x, Activation activation) {
    switch (activation) {
        case Activation::Relu:
            return x < 0 ? 0 : x;
        case Activation::Swish:
            return x / (1 + expf(-x));
        case Activation::GeluErf:
            return x / 2 * (1 + erff(0.70710678F * x));
        case Activation::GeluTanh:
            return x / 2 * (1 + tanhf(0.79788456F * (x + 0.044715F * x * x * x)));
        case Activation::GeluSigmoid:
            return x / (1 + expf(-1.702F * x));
        case Activation::None:
            break;
    }
    return x;
}

struct FinishArguments {
    Products products;
    int outputs;
    Activation activation;
    Combine combine;
    float* output;
    int outputStride;
};

__global__ void finishKernel(FinishArguments a) {
    const int column = columnOfThread();
    if (column >= a.outputs) return;
    const float value = activated(sumAt(a.products, blockIdx.x, column), a.activation);
    float& output = a.output[Index{blockIdx.x} * a.outputStride + column];
    output = a.combine == Combine::Add        ? output + value
             : a.combine == Combine::Multiply ? output * value
                                              : value;
}

}  // namespace

void makeFactors(const Stream& stream, const float* input, int rows, int width, const Norm* norm,
                 const ProductInputs& factors) {
    const Norm none;
    if (norm == nullptr) norm = &none;
    const int warps = width > 1024 ? 8 : 4;
    launch(stream, factors.format == Format::Float16 ? factorKernel<__half> : factorKernel<float>,
           {grid(rows), warps * warpLanes, static_cast<std::size_t>(warps)},
           {input, width, norm->gain.data(), norm->bias.data(), norm->kind == NormKind::Layer, norm->epsilon,
            factors.values, factors.scales});
}

void finishLinear(const Stream& stream, const LinearOp& op, const Products& products) {
    const auto outputs = static_cast<int>(op.projection.weights.rows);
    launch(stream, finishKernel, overColumns(op.rows, outputs),
           {products, outputs, op.activation, op.combine, op.output.data(),
            static_cast<int>(op.output.columns)});
}

}  // namespace dragoman::cuda
