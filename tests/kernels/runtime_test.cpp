#include <gtest/gtest.h>

#include <fstream>
#include <random>

#include "kernels/cpu/thread_pool.h"
#include "kernels/half.h"
#include "kernels/packing.h"
#include "platform/core_count.h"
#include "tests/support/fixtures.h"

namespace dragoman::testing {
namespace {

TEST(Packing, NoGroupCanSaturateAndRowsComeBackWithinHalfAStep) {
    std::mt19937 random(1);
    for (const Format format : {Format::Int8Panels, Format::Int8Rows}) {
        const Layout layout{format, 70, 131};
        std::vector<float> values(layout.rows * layout.columns);
        for (float& value : values) value = std::uniform_real_distribution<float>(-3, 3)(random);
        std::vector<std::byte> bytes(byteSize(layout));
        packRows(layout, 0, values, bytes.data());
        const Int8Matrix matrix(layout, bytes.data());
        std::vector<float> restored(layout.columns);
        for (Index row = 0; row < layout.rows; ++row) {
            unpackRow(layout, bytes.data(), row, restored.data());
            for (Index i = 0; i < layout.columns; ++i) {
                ASSERT_NEAR(restored[i], values[row * layout.columns + i], 0.501 * matrix.scales[row]);
                int positive = 0;
                int negative = 0;
                for (const Index column : {i, i ^ 1, i ^ 4, i ^ 5}) {
                    const std::int8_t weight = matrix.weights[matrix.offset(row, column)];
                    (weight > 0 ? positive : negative) += std::abs(weight);
                }
                ASSERT_LE(std::max(positive, negative), 128);
            }
        }
    }
}

TEST(Half, EveryFiniteValueSurvivesAndLargerOnesClamp) {
    for (std::uint16_t half = 0; half < 0x7C00; ++half) ASSERT_EQ(floatToHalf(halfToFloat(half)), half);
    EXPECT_EQ(halfToFloat(0xC100), -2.5F);
    EXPECT_EQ(halfToFloat(floatToHalf(1e9F)), 65504);
}

TEST(ThreadPool, CoversEachItemOnceWithMoreThreadsThanCores) {
    ThreadPool pool(16);
    for (Index count = 0; count < 300; ++count) {
        std::vector<int> visits(count);
        pool.divide(count, 1 + count % 4, [&](Share share) {
            for (Index i = share.begin; i < share.end; ++i) ++visits[i];
        });
        ASSERT_EQ(std::ranges::count(visits, 1), count);
    }
}

TEST(ThreadPool, IdleThreadsFallAsleep) {
    ThreadPool pool(4);
    pool.divide(4, 1, [](Share) {});
    const auto sleepers = [] {
        int count = 0;
        for (const fs::path& task : fs::directory_iterator("/proc/self/task")) {
            std::string status;
            std::getline(std::ifstream(task / "stat"), status);
            count += status.find(") S ") != std::string::npos ? 1 : 0;
        }
        return count;
    };
    EXPECT_TRUE(eventually([&] { return sleepers() >= 3; }));
}

TEST(CoreCount, FollowsPhysicalCoresAffinityAndQuotas) {
    const ScratchFolder root;
    const std::vector all{0, 1, 2, 3, 4, 5, 6, 7};
    for (const int cpu : all)
        writeFile(root / fmt::format("sys/devices/system/cpu/cpu{}/topology/thread_siblings_list", cpu),
                  fmt::format("{},{}\n", cpu % 4, cpu % 4 + 4));
    EXPECT_EQ(usableCores(all, root.path()), 4);
    EXPECT_EQ(usableCores({1, 5}, root.path()), 1);

    writeFile(root / "proc/self/cgroup", "0::/user/app\n");
    writeFile(root / "sys/fs/cgroup/user/app/cpu.max", "max 100000\n");
    EXPECT_EQ(usableCores(all, root.path()), 4);
    writeFile(root / "sys/fs/cgroup/user/cpu.max", "300000 100000\n");
    EXPECT_EQ(usableCores(all, root.path()), 3);

    writeFile(root / "proc/self/cgroup", "3:cpu,cpuacct:/box\n");
    writeFile(root / "sys/fs/cgroup/cpu,cpuacct/box/cpu.cfs_quota_us", "20000\n");
    writeFile(root / "sys/fs/cgroup/cpu,cpuacct/box/cpu.cfs_period_us", "100000\n");
    EXPECT_EQ(usableCores(all, root.path()), 1);
}

TEST(CoreCount, LeavesOutTheSlowCoresOfAHybridProcessor) {
    const std::vector all{0, 1, 2, 3, 4, 5, 6, 7};
    const ScratchFolder intel;
    writeFile(intel / "sys/devices/cpu_atom/cpus", "2-4,7\n");
    EXPECT_EQ(usableCores(all, intel.path()), 4);
    EXPECT_EQ(usableCores({2, 3, 7}, intel.path()), 3) << "only slow cores are allowed";

    const ScratchFolder arm;
    for (const int cpu : all)
        writeFile(arm / fmt::format("sys/devices/system/cpu/cpu{}/cpu_capacity", cpu), cpu < 5   ? "446\n"
                                                                                       : cpu < 7 ? "871\n"
                                                                                                 : "1024\n");
    EXPECT_EQ(usableCores(all, arm.path()), 3);
    EXPECT_EQ(usableCores({0, 1}, arm.path()), 2);
}

}  // namespace
}  // namespace dragoman::testing
