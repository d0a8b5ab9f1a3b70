#include "kernels/cuda/device_code.h"
#include "kernels/search/steps.h"

namespace dragoman::cuda {
namespace {

// A search is a short serial task whose branches are its own, so each has a block of one thread.

__global__ void openKernel(SearchOp op) {
    openSearch(op, static_cast<int>(blockIdx.x));
}

__global__ void planKernel(SearchOp op) {
    planSearch(op, static_cast<int>(blockIdx.x));
}

__global__ void advanceKernel(SearchOp op) {
    advanceSearch(op, static_cast<int>(blockIdx.x));
}

__global__ void closeKernel(SearchOp op) {
    closeSearch(op, static_cast<int>(blockIdx.x));
}

__device__ void makeBlank(const SearchOp& op, int row) {
    if (row == 0) op.counters->rows = 0;
    if (row >= op.rows.size()) return;
    op.rows.tokens[row] = noToken;
    op.rows.positions[row] = 0;
    op.rows.slots[row] = op.rows.linkedSlots[row] = noKvSlot;
    op.rows.selfKeys[row] = op.rows.sourceKeys[row] = {};
    op.rows.attentionStarts[row] = -1;
    op.rows.constraints[row] = {.isBlank = true};
}

__global__ void blankKernel(SearchOp op) {
    makeBlank(op, columnOfThread());
}

/// Both in one block, with a warp for each search.
__global__ void __launch_bounds__(maxFusedRows* warpLanes, 1) planFewKernel(SearchOp op) {
    makeBlank(op, static_cast<int>(threadIdx.x));
    __syncthreads();
    if (threadIdx.x % warpLanes == 0) planSearch(op, static_cast<int>(threadIdx.x / warpLanes));
}

LaunchShape overSearches(const SearchOp& op) {
    return {grid(std::ssize(op.starts)), 1};
}

}  // namespace

void openSearches(const Stream& stream, const SearchOp& op) {
    launch(stream, openKernel, overSearches(op), op);
}

void planSearches(const Stream& stream, const SearchOp& op) {
    if (op.rows.size() <= maxFusedRows)
        return launch(stream, planFewKernel, {grid(1), static_cast<int>(op.starts.size()) * warpLanes}, op);
    launch(stream, blankKernel, overColumns(1, op.rows.size()), op);
    launch(stream, planKernel, overSearches(op), op);
}

void advanceSearches(const Stream& stream, const SearchOp& op) {
    launch(stream, advanceKernel, overSearches(op), op);
}

void closeSearches(const Stream& stream, const SearchOp& op) {
    launch(stream, closeKernel, overSearches(op), op);
}

}  // namespace dragoman::cuda
