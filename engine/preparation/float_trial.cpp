#include "engine/preparation/float_trial.h"

#include <numeric>

namespace dragoman {

std::vector<std::unique_ptr<Backend>> FloatTrial::lanes() const {
    std::vector<std::unique_ptr<Backend>> one;
    one.push_back(std::make_unique<FloatTrial>(inner_, layers_, deviations_, progress_));
    return one;
}

std::vector<float> FloatTrial::productOf(const LinearOp& op, const Tensor& weights) {
    const Tensor output = inner_.allocate({Format::Float32, op.rows, weights.rows});
    inner_.linear(
        {.input = op.input, .rows = op.rows, .norm = op.norm, .projection = {weights}, .output = output});
    return {hostData(output), hostRow(output, op.rows)};
}

void FloatTrial::linear(const LinearOp& op) {
    progress_.step("Comparing int8 with the published weights",
                   std::min(static_cast<double>(products_++) / static_cast<double>(layers_.size()), 1.0));
    const Buffer* layer = op.projection.weights.buffer.get();
    const Projection published{layers_.at(layer).adoptIn(inner_), op.projection.bias};
    if (deviations_) {
        const std::vector<float> exact = productOf(op, published.weights);
        const std::vector<float> rounded = productOf(op, op.projection.weights);
        const Index outputs = published.weights.rows;
        std::vector<double> signal(outputs, 1e-30);
        std::vector<double> noise(outputs);
        for (Index i = 0; i < std::ssize(exact); ++i) {
            signal[i % outputs] += double{exact[i]} * exact[i];
            noise[i % outputs] += double{exact[i] - rounded[i]} * (exact[i] - rounded[i]);
        }
        const double sum = std::transform_reduce(noise.begin(), noise.end(), signal.begin(), 0.0, std::plus(),
                                                 std::divides());
        double& deviation = (*deviations_)[layer];
        deviation = std::max(deviation, sum / static_cast<double>(outputs));
    }
    inner_.linear({op.input, op.rows, op.norm, published, op.activation, op.combine, op.output,
                   op.isTemporary, op.firstColumn});
}

}  // namespace dragoman
