#include "engine/checkpoints/position_tables.h"

#include <algorithm>
#include <cmath>

namespace dragoman {

StoredTensor sinusoidTable(const ModelSpec& spec, const Sinusoids& kind) {
    const int positions = spec.maxTokens;
    const int width = spec.width;
    std::vector<float> table(Index{positions} * width);
    const int half = width / 2;
    for (int i = 0; i < half; ++i) {
        const double frequency = std::pow(
            10000.0, -static_cast<double>(i) / (kind.range == Sinusoids::Range::Whole ? half - 1 : half));
        for (Index position = 0; position < positions; ++position) {
            const double angle = static_cast<double>(position + kind.firstPosition) * frequency;
            table[position * width + i] = static_cast<float>(std::sin(angle));
            table[position * width + half + i] = static_cast<float>(std::cos(angle));
        }
    }
    return StoredTensor::computed("sinusoids", width, std::move(table));
}

int distanceBucket(int distance, int buckets, int reach, AttentionSpan span) {
    const bool bothWays = span == AttentionSpan::BothWays;
    const int perSide = bothWays ? buckets / 2 : buckets;
    const int base = bothWays && distance > 0 ? perSide : 0;
    const int away = bothWays ? std::abs(distance) : std::max(-distance, 0);
    const int exact = perSide / 2;
    if (away < exact) return base + away;
    // In float32, as the models were trained: powers of two sit on the edges of buckets.
    const float share = std::log(static_cast<float>(away) / static_cast<float>(exact)) /
                        static_cast<float>(std::log(static_cast<double>(reach) / exact));
    return base +
           std::min(perSide - 1, exact + static_cast<int>(share * static_cast<float>(perSide - exact)));
}

StoredTensor distanceBiasTable(const StoredTensor& byBucket, int reach, AttentionSpan span) {
    const Index heads = byBucket.columns();
    std::vector<float> biases(byBucket.rows() * heads);
    byBucket.readRows(0, biases);
    std::vector<float> table;
    for (Index head = 0; head < heads; ++head)
        for (int distance = -reach; distance <= reach; ++distance)
            table.push_back(
                biases[distanceBucket(distance, static_cast<int>(byBucket.rows()), reach, span) * heads +
                       head]);
    return StoredTensor::computed(byBucket.name, 2 * reach + 1, std::move(table));
}

}  // namespace dragoman
