#include <algorithm>

#include "kernels/cuda/row_stages.h"

namespace dragoman::cuda {
namespace {

constexpr int maxPassThreads = 256;

/// A block for each row. T is the format of the next product's inputs.
template <class T, int N>
__global__ void __launch_bounds__(maxPassThreads) rowPassKernel(RowPass pass) {
    const Index row = blockIdx.x;
    const RowTeam<N> team{wholeBlock(), pass.width};
    const MatrixRow source(pass.source, row);
    const Epilogue& epilogue = pass.epilogue;
    const auto finishedAt = [&](int column) {
        return finished(source.read<N>(column), epilogue, row, column);
    };
    if (epilogue.output != nullptr || epilogue.cache != nullptr)
        team.eachPack([&](int column) { storeFinished(finishedAt(column), epilogue, row, column); });
    if (pass.norm.gain == nullptr && pass.next.values == nullptr) return;

    // A row that is not stored is finished again for each sweep, which costs less than the memory would.
    const auto valuesAt = [&](int column) {
        return epilogue.output != nullptr ? load<N>(epilogue.output + row * epilogue.stride + column)
                                          : finishedAt(column);
    };
    const RowScale scale = prepareRow(team, valuesAt, pass.norm, rowOf(pass.norm.output, row, pass.width),
                                      rowOf(static_cast<T*>(pass.next.values), row, pass.next.stride));
    // A scale comes from a fold, so all threads have read the row's last one by now.
    if (pass.next.scales != nullptr && threadIdx.x == 0) pass.next.scales[row] = scale;
}

template <int N>
void launchPass(const Stream& stream, const RowPass& pass) {
    const auto threads = std::min<Index>(roundUp(divideUp(pass.width, N), warpLanes), maxPassThreads);
    launch(stream,
           pass.next.format == Format::Int8Rows  ? rowPassKernel<std::int8_t, N>
           : pass.next.format == Format::Float16 ? rowPassKernel<__half, N>
                                                 : rowPassKernel<float, N>,
           {grid(pass.rows), static_cast<int>(threads), foldFloats}, pass);
}

}  // namespace

void run(const Stream& stream, const RowPass& pass) {
    const Epilogue& epilogue = pass.epilogue;
    const int sizes =
        pass.width | pass.source.stride | epilogue.stride | epilogue.cacheWidth | epilogue.firstCachedColumn;
    const bool isAligned = reinterpret_cast<std::uintptr_t>(epilogue.output) % sizeof(Floats<4>) == 0;
    sizes % 4 == 0 && isAligned ? launchPass<4>(stream, pass) : launchPass<1>(stream, pass);
}

}  // namespace dragoman::cuda
