#include "kernels/cuda/product_queue.h"

#include <utility>

namespace dragoman::cuda {
namespace {

// The output layer takes as many rows at a time as have so many bytes of logits.
constexpr Index maxLogitBytes = Index{128} << 20;

Index logitRowsAtOnce(Index rowBytes) {
    return std::max<Index>(maxLogitBytes / rowBytes / 8 * 8, 8);
}

ScaledMatrix matrixOf(const Tensor& tensor, Index firstRow = 0) {
    return {tensor.format == Format::Float16 ? Element::Float16 : Element::Float32,
            tensor.data<std::byte>() + byteSize({tensor.format, firstRow, tensor.columns}),
            static_cast<int>(tensor.columns)};
}

RowPass passOver(const Tensor& tensor, Index rows, Index firstRow = 0) {
    return {matrixOf(tensor, firstRow), static_cast<int>(rows), static_cast<int>(tensor.columns)};
}

RowNorm rowNormOf(const Norm& norm, float* output = nullptr) {
    return {norm.gain.data(), norm.bias.data(), norm.kind == NormKind::Layer, norm.epsilon, output};
}

Tensor firstRowsOf(Tensor tensor, Index rows) {
    tensor.rows = rows;
    return tensor;
}

Epilogue& epilogueOf(std::variant<RowPass, FusedProduct>& kernel) {
    return std::visit([](auto& each) -> Epilogue& { return each.epilogue; }, kernel);
}

}  // namespace

template <class T>
T* ProductQueue::grow(std::shared_ptr<Buffer>& buffer, Index count) {
    if (const Index size = count * Index{sizeof(T)}; !buffer || std::ssize(buffer->bytes) < size)
        held_.push_back(std::exchange(buffer, std::make_shared<DeviceBuffer>(stream_.device(), size)));
    return reinterpret_cast<T*>(buffer->bytes.data());
}

void ProductQueue::reserve(const OperandLimits& limits) {
    flush();
    space_ = {};
    if (limits.rows == 0) return;
    const Index values = limits.rows * roundUp(limits.columns, int8Block);
    const Index logitBytes = byteSize({Format::Float32, 1, roundUp(limits.vocabulary, int8Block)});
    grow<float>(space_.inputs, values);
    grow<RowScale>(space_.inputScales, limits.rows);
    grow<std::byte>(space_.sums,
                    std::max(values * Index{sizeof(float)},
                             std::min(limits.rows * logitBytes, std::max(maxLogitBytes, 8 * logitBytes))));
    grow<float>(space_.beforeNorm, maxFusedRows * limits.columns);
}

void ProductQueue::hold(std::initializer_list<Tensor> tensors) {
    for (const Tensor& tensor : tensors) held_.push_back(tensor.buffer);
}

void ProductQueue::launchPending() {
    if (const std::optional<Pending> last = std::exchange(pending_, {}))
        std::visit([this](const auto& kernel) { run(stream_, kernel); }, last->kernel);
}

void ProductQueue::flush() {
    launchPending();
    held_.clear();
}

template <class Kind>
Kind* ProductQueue::pendingMakerOf(const Tensor& tensor, Index rows) {
    const bool makesIt = pending_ && pending_->result.buffer == tensor.buffer &&
                         Layout(pending_->result) == Layout{tensor.format, rows, tensor.columns};
    return makesIt ? std::get_if<Kind>(&pending_->kernel) : nullptr;
}

void ProductQueue::normalize(const NormOp& op) {
    hold({op.values, op.norm.gain, op.norm.bias});
    RowPass pass = passOver(op.values, op.rows);
    if (const auto* earlier = pendingMakerOf<RowPass>(op.values, op.rows); earlier && !earlier->norm.gain) {
        pass = *earlier;
        pending_.reset();
    } else if (auto* fused = pendingMakerOf<FusedProduct>(op.values, op.rows); fused && !fused->norm.output) {
        // The next product can then do the norm: all its blocks read these rows while one writes the result.
        pass.source.values = fused->epilogue.output =
            grow<float>(space_.beforeNorm, op.rows * op.values.columns);
    }
    launchPending();
    pass.norm = rowNormOf(op.norm, op.values.data());
    pending_ = {pass, firstRowsOf(op.values, op.rows)};
    if (op.sum == nullptr) return;
    launchPending();
    hold({*op.sum});
    RowPass adding = passOver(op.values, op.rows);
    adding.epilogue = {Activation::None, Combine::Add, op.sum->data(), op.sum->data(), adding.width};
    pending_ = {adding, firstRowsOf(*op.sum, op.rows)};
}

RowPass ProductQueue::passTo(const Tensor& input, Index firstRow, Index rows, const Norm* norm,
                             bool isForFused) {
    RowPass pass = passOver(input, rows, firstRow);
    const RowPass* earlier = firstRow == 0 ? pendingMakerOf<RowPass>(input, rows) : nullptr;
    // Each block of a fused product repeats the pass, so that must change nothing that it reads.
    if (earlier && !(norm && earlier->norm.gain) &&
        !(isForFused && (earlier->epilogue.output || earlier->source.values == earlier->norm.output))) {
        pass = *earlier;
        if (pending_->isTemporary) pass.epilogue.output = nullptr;
        pending_.reset();
    }
    launchPending();
    if (norm == nullptr) return pass;
    hold({norm->gain, norm->bias});
    pass.norm = rowNormOf(*norm);
    return pass;
}

RowPass ProductQueue::multiplyBlocks(RowPass input, const DeviceWeights& weights) {
    auto* inputs = grow<float>(space_.inputs, Index{input.rows} * weights.stride);
    input.next = {Format::Float32, inputs, weights.stride};
    run(stream_, input);
    auto* sums = grow<float>(space_.sums, Index{input.rows} * weights.paddedOutputs);
    run(stream_, BlockProduct{inputs, input.rows, weights, sums});
    return {{.values = sums, .stride = weights.paddedOutputs, .columns = weights.scaling},
            input.rows,
            weights.outputs};
}

ProductQueue::Kernel ProductQueue::multiply(RowPass input, const DeviceWeights& weights,
                                            bool allowsHalfSums) {
    if (canFuse(input.rows, weights)) return FusedProduct{input.source, input.rows, input.norm, weights};
    if (hasBlocks(weights.format)) return multiplyBlocks(input, weights);
    const bool isHalf = weights.format == Format::Float16;
    const bool isReady =
        isHalf && input.source.element == Element::Float16 && !input.source.rowScales && !input.norm.gain;
    MatrixProduct product{.format = weights.format,
                          .inputs = input.source.values,
                          .weights = weights.values,
                          .rows = input.rows,
                          .outputs = weights.paddedOutputs,
                          .depth = weights.stride};
    if (!isReady) {
        input.next = {
            weights.format,
            grow<std::byte>(space_.inputs, Index{input.rows} * weights.stride * valueBytes(weights.format)),
            weights.stride,
            weights.format == Format::Float32 ? nullptr : grow<RowScale>(space_.inputScales, input.rows)};
        run(stream_, input);
        product.inputs = input.next.values;
        product.hasHalfSums = isHalf && allowsHalfSums;
    }
    // Float16 sums are those of inputs whose largest is near 1, which leaves them room in both directions.
    if (product.hasHalfSums) product.scale = 1 / halfInputPeak;
    product.sums =
        grow<std::byte>(space_.sums, Index{product.rows} * product.outputs * (product.hasHalfSums ? 2 : 4));
    blas_.multiply(product);
    const Element element = weights.format == Format::Int8Rows ? Element::Int32
                            : product.hasHalfSums              ? Element::Float16
                                                               : Element::Float32;
    return RowPass{
        {element, product.sums, product.outputs, 1 / product.scale, input.next.scales, weights.scaling},
        input.rows,
        weights.outputs};
}

void ProductQueue::linear(const LinearOp& op) {
    hold({op.input, op.projection.weights, op.projection.bias, op.output});
    const DeviceWeights weights(op.projection.weights, op.projection.bias);
    Kernel last =
        multiply(passTo(op.input, 0, op.rows, op.norm, canFuse(op.rows, weights)), weights, op.isTemporary);
    float* output = op.output.data() + op.firstColumn;
    epilogueOf(last) = {op.activation, op.combine, output, output, static_cast<int>(op.output.columns)};
    pending_ = {last, firstRowsOf(op.output, op.rows), op.isTemporary};
    // No other op can join a product that makes only some of the columns.
    if (op.output.columns != weights.outputs) launchPending();
}

void ProductQueue::writeKvCache(const KvCacheWriteOp& op) {
    const Index rows = std::ssize(op.slots);
    const auto* pass = pendingMakerOf<RowPass>(op.source, rows);
    if (pass ? pass->norm.gain != nullptr : !pendingMakerOf<FusedProduct>(op.source, rows)) {
        launchPending();
        pending_ = {passOver(op.source, rows)};
    }
    Epilogue& epilogue = epilogueOf(pending_->kernel);
    if (pending_->isTemporary) epilogue.output = nullptr;
    epilogue.slots = op.slots.data();
    epilogue.cache = op.cache.data();
    epilogue.cacheFormat = op.cache.format;
    epilogue.cacheWidth = static_cast<int>(op.cache.columns);
    epilogue.firstCachedColumn = static_cast<int>(op.firstColumn);
    flush();
}

void ProductQueue::predict(const PredictOp& op) {
    const DeviceWeights weights(op.projection.weights, op.projection.bias);
    const Index atOnce =
        logitRowsAtOnce(Index{weights.paddedOutputs} * (weights.format == Format::Float16 ? 2 : 4));
    for (Index first = 0; first < std::ssize(op.constraints); first += atOnce) {
        const Index rows = std::min(atOnce, std::ssize(op.constraints) - first);
        Kernel last = multiply(passTo(op.input, first, rows, nullptr, canFuse(rows, weights)), weights, true);
        ScaledMatrix logits{.stride = weights.paddedOutputs};
        if (auto* fused = std::get_if<FusedProduct>(&last)) {
            fused->epilogue = {.output = grow<float>(space_.sums, rows * logits.stride),
                               .stride = logits.stride};
            logits.values = fused->epilogue.output;
            run(stream_, *fused);
        } else {
            logits = std::get<RowPass>(last).source;
        }
        PredictOp part = op;
        part.constraints = op.constraints.subspan(first, rows);
        part.results = op.results.subspan(first * op.best, rows * op.best);
        pickTokens(stream_, part, logits);
    }
    flush();
}

}  // namespace dragoman::cuda
