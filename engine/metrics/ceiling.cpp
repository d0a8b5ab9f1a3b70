#include "engine/metrics/ceiling.h"

#include <future>

#include "engine/support/stopwatch.h"
#include "kernels/cpu/cpu_backend.h"
#include "kernels/transfers.h"

namespace dragoman {
namespace {

double bestRateOf(Backend& lane, Format format) {
    constexpr Index rows = 60;
    constexpr Index outputs = 512;
    constexpr Index inputs = 768;
    constexpr int repeats = 20;
    const Projection projection{lane.allocate({format, outputs, inputs})};
    // Not zeros, which a backend may skip.
    const auto values = std::make_shared<std::vector<float>>(rows * inputs, -1);
    const Tensor input = lane.adopt({Format::Float32, rows, inputs},
                                    {values, reinterpret_cast<const std::byte*>(values->data())});
    const Tensor output = lane.allocate({Format::Float32, rows, outputs});
    double best = 0;
    for (const Stopwatch whole; whole.seconds() < 0.2;) {
        const Stopwatch round;
        for (int i = 0; i < repeats; ++i)
            lane.linear({.input = input, .rows = rows, .projection = projection, .output = output});
        float waitedFor = 0;
        download(lane, output, {&waitedFor, 1});
        best = std::max(best, static_cast<double>(repeats * rows * outputs * inputs) / round.seconds());
    }
    return best;
}

}  // namespace

double measureCeiling(int threads, Precision precision) {
    const Format format = precision == Precision::Int8 ? Format::Int8Panels : Format::Float32;
    const auto lanes = makeCpuBackend({.threads = threads})->lanes();
    std::vector<std::future<double>> rates;
    rates.reserve(lanes.size());
    for (const auto& lane : lanes)
        rates.push_back(std::async(std::launch::async, bestRateOf, std::ref(*lane), format));
    double total = 0;
    for (auto& rate : rates) total += rate.get();
    return total;
}

}  // namespace dragoman
