#include "kernels/host_backend.h"

#include <algorithm>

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
