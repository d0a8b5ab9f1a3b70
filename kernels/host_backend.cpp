#include "kernels/host_backend.h"

#include <algorithm>
#include <numeric>

#include "kernels/packing.h"
#include "kernels/search/steps.h"
#include "platform/memory.h"

namespace dragoman {
namespace {

struct HostBuffer : Buffer {
    HostBuffer(std::shared_ptr<const std::byte> memory, Index size)
        : Buffer({const_cast<std::byte*>(memory.get()), static_cast<std::size_t>(size)}),
          owner(std::move(memory)) {}
    std::shared_ptr<const std::byte> owner;
};

void normalizeHead(const Norm& norm, std::span<float> head) {
    if (!norm.gain) return;
    const float squares = std::inner_product(head.begin(), head.end(), head.begin(), 0.0F);
    const float factor = 1 / std::sqrt(squares / static_cast<float>(head.size()) + norm.epsilon);
    std::ranges::transform(head, std::span(hostData(norm.gain), head.size()), head.begin(),
                           [factor](float value, float gain) { return value * factor * gain; });
}

}  // namespace

Tensor HostBackend::allocate(const Layout& layout) {
    return adopt(layout, allocatePages(std::max<Index>(byteSize(layout), 1)));
}

Tensor HostBackend::adopt(const Layout& layout, std::shared_ptr<const std::byte> bytes) {
    return {layout, std::make_shared<HostBuffer>(std::move(bytes), byteSize(layout))};
}

void HostBackend::upload(std::span<const std::byte> from, DeviceSpan<std::byte> to) {
    std::copy_n(from.data(), from.size(), to.data());
}

void HostBackend::download(std::span<const Download> parts) {
    for (const auto& [from, to] : parts) std::copy_n(from.data(), from.size(), static_cast<std::byte*>(to));
}

void HostBackend::embed(const EmbedOp& op) {
    const Index width = op.table.columns;
    for (Index row = 0; row < std::ssize(op.tokens); ++row) {
        float* output = hostRow(op.output, row);
        if (op.tokens[row] == noToken)
            std::fill_n(output, width, 0.0F);
        else
            unpackRow(op.table, hostData<std::byte>(op.table), op.tokens[row], output);
        for (Index i = 0; i < width; ++i) output[i] *= op.scale;
        if (!op.positionTable) continue;
        const float* position = hostRow(op.positionTable, op.positions[row]);
        for (Index i = 0; i < width; ++i) output[i] += position[i];
    }
}

void HostBackend::rotate(const RotaryOp& op) {
    const Index size = op.table.columns;
    const Index step = op.pairsNeighbours ? 2 : 1;
    const Index toPartner = op.pairsNeighbours ? 1 : size / 2;
    for (Index row = 0; row < std::ssize(op.positions); ++row) {
        const float* cosines = hostRow(op.table, op.positions[row]);
        const float* sines = cosines + size / 2;
        for (Index head = 0; head < op.heads + op.kvHeads; ++head) {
            float* values = hostRow(op.values, row) + head * size;
            const Norm& norm = head < op.heads ? op.queryNorm : op.keyNorm;
            if (op.normalizesFirst) normalizeHead(norm, std::span(values, size));
            for (Index i = 0; i < size / 2; ++i) {
                const float first = values[i * step];
                const float second = values[i * step + toPartner];
                values[i * step] = first * cosines[i] - second * sines[i];
                values[i * step + toPartner] = second * cosines[i] + first * sines[i];
            }
            if (!op.normalizesFirst) normalizeHead(norm, std::span(values, size));
        }
    }
}

void HostBackend::openSearches(const SearchOp& op) {
    for (int i = 0; i < std::ssize(op.starts); ++i) openSearch(op, i);
}

Index HostBackend::planSearches(const SearchOp& op) {
    op.counters->rows = 0;
    for (int i = 0; i < std::ssize(op.starts); ++i) planSearch(op, i);
    return op.counters->rows;
}

void HostBackend::advanceSearches(const SearchOp& op) {
    for (int i = 0; i < std::ssize(op.starts); ++i) advanceSearch(op, i);
}

void HostBackend::closeSearches(const SearchOp& op) {
    for (int i = 0; i < std::ssize(op.starts); ++i) closeSearch(op, i);
}

}  // namespace dragoman
