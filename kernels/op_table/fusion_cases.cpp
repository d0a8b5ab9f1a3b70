#include "kernels/op_table/fusion_cases.h"

#include <fmt/core.h>

#include <numeric>

#include "kernels/op_table/operands.h"

namespace dragoman {
namespace {

using enum Format;

/// Attention's output product, a feed-forward sublayer, and the next layer's keys and values.
struct LayerCase {
    Format format = Float32;
    Index rows = 0;
    Index width = 0;
    bool isPostNorm = false;  // otherwise it is gated

    std::vector<float> operator()(Backend& backend) const {
        Operands make(backend);
        const Index inner = 2 * width;
        const Tensor state = make.tensor({Float32, rows + 1, width});  // the last row must not change
        const Tensor attended = make.tensor({format == Float16 ? Float16 : Float32, rows, width});
        const Tensor hidden = make.tensor({Float32, rows, inner});
        const Tensor projected = make.tensor({Float32, rows, 3 * width});
        const Tensor cache = make.tensor({Float32, rows, inner});
        const Tensor crossCache = make.tensor({Float32, rows, inner});
        std::vector<KvSlot> listed(rows);
        std::iota(listed.rbegin(), listed.rend(), rows > 1 ? noKvSlot : 0);
        const auto slots = make.array(listed);
        const Norm norm = make.norm(isPostNorm ? NormKind::Layer : NormKind::RootMeanSquare, width);
        const Norm* before = isPostNorm ? nullptr : &norm;
        const auto addToState = [&](const Tensor& input) {
            backend.linear({input, rows, nullptr, make.projection({format, width, input.columns}),
                            Activation::None, Combine::Add, state});
            if (isPostNorm) backend.normalize({norm, state, rows});
        };
        const auto widen = [&](Activation activation, Combine combine, bool isTemporary) {
            backend.linear({state, rows, before, make.projection({format, inner, width}), activation, combine,
                            hidden, isTemporary});
        };

        addToState(attended);
        widen(Activation::GeluErf, Combine::Assign, isPostNorm);
        if (!isPostNorm) widen(Activation::None, Combine::Multiply, true);
        addToState(hidden);
        backend.linear({.input = state,
                        .rows = rows,
                        .norm = before,
                        .projection = make.projection({format, 3 * width, width}),
                        .output = projected});
        backend.writeKvCache({projected, width, slots, cache});
        // Two norms in a row, and one in place before a product.
        backend.normalize({norm, state, rows});
        backend.normalize({norm, state, rows});
        widen(Activation::None, Combine::Assign, true);
        backend.writeKvCache({hidden, 0, slots, crossCache});
        return make.read({state, projected, cache, crossCache});
    }
};

/// Its output comes back through a product.
OpCase halfAttentionCase(int headSize) {
    return {"attention in float16", 2e-3F, [=](Backend& backend) {
                Operands make(backend);
                const Index width = 2 * Index{headSize};
                const auto slots = make.array<KvSlot>({1, 0});
                const Tensor output = backend.allocate({Float16, 2, width});
                const Tensor copy = backend.allocate({Float32, 2, width});
                backend.attend({make.tensor({Float32, 2, width}),
                                make.array<KeyRange>({{0, 2}, {1, 1}}),
                                slots,
                                make.tensor({Float16, 2, 2 * width}),
                                2,
                                headSize,
                                0.3F,
                                Tensor{},
                                {},
                                output});
                backend.linear({.input = output,
                                .rows = 2,
                                .projection = make.projection({Float16, width, width}),
                                .output = copy});
                return make.read({copy});
            }};
}

}  // namespace

void addFusionCases(std::vector<OpCase>& cases) {
    for (const int headSize : {5, 64}) cases.push_back(halfAttentionCase(headSize));
    // Each product rounds its inputs, and in int8 a last-place difference can move a byte by one level.
    for (const auto& [format, tolerance] : {std::pair{Float32, 1e-3F}, {Float16, 0.05F}, {Int8Panels, 0.2F}})
        for (const auto& [rows, width] : {std::pair{1, 136}, {3, 72}, {8, 24}, {4, 20}, {9, 136}, {12, 15}})
            for (const bool isPostNorm : {false, true})
                cases.push_back({fmt::format("a layer of {}x{}", rows, width), tolerance,
                                 LayerCase{format, rows, width, isPostNorm}});
}

}  // namespace dragoman
