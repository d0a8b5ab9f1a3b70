#include "kernels/cpu/onednn_int8.h"

#include <oneapi/dnnl/dnnl.h>

#include <array>
#include <chrono>

#include "kernels/cpu/onednn.h"

// Calls a function of the library, which is looked up once, and says whether it succeeded.
#define CALL_ONEDNN(name, ...)                                                        \
    [&] {                                                                             \
        static auto* const function = OneDnn::instance().find<decltype(name)>(#name); \
        return function != nullptr && function(__VA_ARGS__) == dnnl_success;          \
    }()

namespace dragoman {
namespace {

constexpr Index blockColumns = 256;

bool winsRace(const KernelTable& kernels) {
    constexpr Index rows = 192;
    constexpr Layout layout{Format::Int8Panels, 1024, 512};
    const std::vector<std::byte> weights(byteSize(layout));
    const std::vector<std::uint8_t> bytes(rows * layout.columns, 1);
    const std::vector<RowScale> scales(rows);
    std::vector<float> output(rows * layout.rows);
    const QuantizedRows input{bytes.data(), layout.columns, scales.data()};
    const Int8Matrix panels(layout, weights.data());
    const ProductBlock block{rows, 0, layout.rows, {.output = output.data(), .stride = layout.rows}};
    const auto bestTime = [](const auto& work) {
        auto best = std::chrono::steady_clock::duration::max();
        for (int round = 0; round < 4; ++round) {
            const auto start = std::chrono::steady_clock::now();
            work();
            best = std::min(best, std::chrono::steady_clock::now() - start);
        }
        return best;
    };
    OneDnnInt8 library(kernels);
    // It must win clearly, since it also costs memory and a compilation for each shape.
    return 5 * bestTime([&] { library.multiply(input, panels, block); }) <
           4 * bestTime([&] { kernels.multiply(input, panels, block); });
}

}  // namespace

#if DNNL_VERSION_MAJOR == 2
/// One compiled shape, with handles for its three operands.
class OneDnnInt8::Product {
public:
    Product(Index rows, Index depth, Index stride) {
        using Dimensions = std::array<dnnl_dim_t, DNNL_MAX_NDIMS>;
        std::array<dnnl_memory_desc_t, 3> shapes{};
        dnnl_matmul_desc_t product{};
        ready_ =
            CALL_ONEDNN(dnnl_engine_create, &engine_, dnnl_cpu, 0) &&
            CALL_ONEDNN(dnnl_stream_create, &stream_, engine_, dnnl_stream_default_flags) &&
            CALL_ONEDNN(dnnl_memory_desc_init_by_strides, shapes.data(), 2, Dimensions{rows, depth}.data(),
                        dnnl_u8, Dimensions{stride, 1}.data()) &&
            CALL_ONEDNN(dnnl_memory_desc_init_by_tag, &shapes[1], 2, Dimensions{depth, blockColumns}.data(),
                        dnnl_s8, dnnl_BA16a16b4a) &&
            CALL_ONEDNN(dnnl_memory_desc_init_by_tag, &shapes[2], 2, Dimensions{rows, blockColumns}.data(),
                        dnnl_s32, dnnl_ab) &&
            CALL_ONEDNN(dnnl_matmul_desc_init, &product, shapes.data(), &shapes[1], nullptr, &shapes[2]) &&
            CALL_ONEDNN(dnnl_primitive_desc_create, &plan_, &product, nullptr, engine_, nullptr) &&
            CALL_ONEDNN(dnnl_primitive_create, &primitive_, plan_);
        for (std::size_t i = 0; i < shapes.size(); ++i)
            ready_ = ready_ && CALL_ONEDNN(dnnl_memory_create, &operands_[i].memory, &shapes[i], engine_,
                                           DNNL_MEMORY_NONE);
    }
    Product(const Product&) = delete;
    Product& operator=(const Product&) = delete;

    ~Product() {
        for (const dnnl_exec_arg_t& operand : operands_) CALL_ONEDNN(dnnl_memory_destroy, operand.memory);
        CALL_ONEDNN(dnnl_primitive_destroy, primitive_);
        CALL_ONEDNN(dnnl_primitive_desc_destroy, plan_);
        CALL_ONEDNN(dnnl_stream_destroy, stream_);
        if (engine_ != nullptr) CALL_ONEDNN(dnnl_engine_destroy, engine_);
    }

    bool run(const std::array<const void*, 3>& data) {
        for (std::size_t i = 0; i < data.size(); ++i)
            ready_ = ready_ && CALL_ONEDNN(dnnl_memory_set_data_handle, operands_[i].memory,
                                           const_cast<void*>(data[i]));
        return ready_ && CALL_ONEDNN(dnnl_primitive_execute, primitive_, stream_, 3, operands_.data()) &&
               CALL_ONEDNN(dnnl_stream_wait, stream_);
    }

private:
    dnnl_engine_t engine_ = nullptr;
    dnnl_stream_t stream_ = nullptr;
    dnnl_primitive_desc_t plan_ = nullptr;
    dnnl_primitive_t primitive_ = nullptr;
    std::array<dnnl_exec_arg_t, 3> operands_{{{DNNL_ARG_SRC}, {DNNL_ARG_WEIGHTS}, {DNNL_ARG_DST}}};
    bool ready_ = false;
};
#else
/// oneDNN 3 describes products in another way, and leaves them to our own kernels.
class OneDnnInt8::Product {
public:
    Product(Index /*rows*/, Index /*depth*/, Index /*stride*/) {}
    static bool run(const std::array<const void*, 3>& /*data*/) { return false; }
};
#endif

bool OneDnnInt8::isFasterThan(const KernelTable& kernels) {
    static const bool faster = [&] {
        try {
            return DNNL_VERSION_MAJOR == 2 && hasAmx() && winsRace(kernels);
        } catch (const std::runtime_error&) {
            return false;  // int8 does not need the library
        }
    }();
    return faster;
}

OneDnnInt8::OneDnnInt8(const KernelTable& kernels) : kernels_(kernels) {
    OneDnn::instance();
}

void OneDnnInt8::multiply(const QuantizedRows& input, const Int8Matrix& panels, const ProductBlock& block) {
    OneDnn::instance().confineToThisThread();
    const Index rows = roundUp(block.rows, rowStep);
    auto& product = products_[{rows, panels.depth}];
    if (!product) product = std::make_shared<Product>(rows, panels.depth, input.stride);
    std::int32_t* sums = sums_.reserve(rows * blockColumns);
    alignas(cacheLine) std::array<float, blockColumns> products{};

    ProductBlock rest = block;
    while (rest.columns >= blockColumns &&
           product->run({input.bytes, panels.weights + rest.firstColumn * panels.depth, sums})) {
        ProductBlock oneRow{1, rest.firstColumn, blockColumns, rest.epilogue};
        for (Index row = 0; row < block.rows; ++row, oneRow.epilogue.output += oneRow.epilogue.stride) {
            kernels_.rescale(sums + row * blockColumns, input.scales[row], panels, rest.firstColumn,
                             blockColumns, products.data());
            kernels_.finish(products.data(), blockColumns, oneRow);
        }
        rest.firstColumn += blockColumns;
        rest.columns -= blockColumns;
        rest.epilogue.output += blockColumns;
    }
    kernels_.multiply(input, panels, rest);
}

}  // namespace dragoman
