#include <atomic>

#include "tests/support/loaded_model.h"

namespace {
std::atomic<long> allocations = 0;

void* counted(std::size_t size, std::size_t alignment) {
    ++allocations;
    void* memory = nullptr;
    if (posix_memalign(&memory, alignment, size) != 0) throw std::bad_alloc();
    return memory;
}
}  // namespace

void* operator new(std::size_t size) {
    return counted(size, alignof(std::max_align_t));
}
void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
    return std::malloc(size);
}
void* operator new(std::size_t size, std::align_val_t alignment) {
    return counted(size, static_cast<std::size_t>(alignment));
}
void operator delete(void* memory) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
    std::free(memory);
}

namespace dragoman::testing {
namespace {

void expectStepsToAllocateNothing(const Model& model) {
    Searcher searcher(model.weights(), makeCpuBackend({.threads = 2}));
    const std::vector heads{1, 2};
    for (const int beam : {1, 4}) {
        const auto allocationsFor = [&](int steps) {
            std::vector requests(3, requestFor(model, "The house is wonderful."));
            for (SearchRequest& request : requests) request.minTokens = request.maxTokens = steps;
            const long before = allocations;
            searcher.runAll(requests, {.beam = beam, .lowRank = model.lowRank(), .watchedHeads = heads});
            return allocations - before;
        };
        EXPECT_GT(allocationsFor(60), 0);  // warms the scratch memory, and shows that counting works
        EXPECT_EQ(allocationsFor(60), allocationsFor(5)) << "beam " << beam;
    }
}

TEST(Allocation, NoneInAStepOfTheWholeOutputLayer) {
    const ScratchFolder scratch;
    expectStepsToAllocateNothing(*loadModel(writeModel(scratch / "model")));
}

TEST(Allocation, NoneInALowRankStep) {
    SKIP_WITHOUT_REAL_MODEL();
    expectStepsToAllocateNothing(*loadRealModel());
}

}  // namespace
}  // namespace dragoman::testing
