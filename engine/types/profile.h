#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <utility>

namespace dragoman {

enum class Stage {
    EncoderProducts,
    EncoderAttention,
    DecoderProducts,
    DecoderAttention,
    OutputLayer,
    Search
};

inline constexpr std::array stageNames{"encoder_products",  "encoder_attention", "decoder_products",
                                       "decoder_attention", "output_layer",      "search"};

/// How decoding steps ran.
struct StepCounts {
    std::int64_t graph = 0;       // as one launch of a CUDA graph
    std::int64_t plain = 0;       // op by op, as the first of each size does
    std::int64_t uncaptured = 0;  // op by op, since no graph could be made
};

/// Where a network's time went. Lanes add up, so the total can exceed the time that passed.
struct Profile {
    std::array<double, stageNames.size()> seconds{};
    double multiplyAdds = 0;  // in products with weights
    StepCounts steps;

    void add(const Profile& other) {
        for (std::size_t i = 0; i < seconds.size(); ++i) seconds[i] += other.seconds[i];
        multiplyAdds += other.multiplyAdds;
        steps = {steps.graph + other.steps.graph, steps.plain + other.steps.plain,
                 steps.uncaptured + other.steps.uncaptured};
    }
};

/// Fills a profile, by charging the time since the last call to a stage.
class StageClock {
public:
    void start() { last_ = Clock::now(); }

    void charge(Stage stage, double multiplyAdds = 0) {
        const Clock::time_point now = Clock::now();
        profile_.seconds[static_cast<std::size_t>(stage)] +=
            std::chrono::duration<double>(now - last_).count();
        profile_.multiplyAdds += multiplyAdds;
        last_ = now;
    }

    StepCounts& steps() { return profile_.steps; }

    /// What was charged since the last call.
    Profile take() { return std::exchange(profile_, {}); }

private:
    using Clock = std::chrono::steady_clock;
    Clock::time_point last_;
    Profile profile_;
};

}  // namespace dragoman
