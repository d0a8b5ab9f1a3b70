#include "engine/preparation/low_rank.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace dragoman {
namespace {

using Matrix = Eigen::MatrixXf;
using RowMatrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr Index rowsPerBlock = 256;
// The main directions of a vocabulary show in this many of its rows.
constexpr Index rowsWorthReading = 16384;
// Real text also moves in directions that the sample barely did.
constexpr float varianceFloor = 0.02F;

template <class Visit>
void forEachBlock(const OutputLayer& layer, Index step, const Visit& visit) {
    RowMatrix block;
    for (Index first = 0; first < layer.vocabulary; first += step * rowsPerBlock) {
        block.resize(std::min(rowsPerBlock, layer.vocabulary - first), layer.width);
        layer.read(first, std::span(block.data(), block.size()));
        visit(first, block);
    }
}

Matrix covarianceOf(const Matrix& centred) {
    Matrix covariance = centred.transpose() * centred / static_cast<float>(centred.rows());
    // Relative to each dimension's own variance, since a few dimensions are far larger than the rest.
    covariance.diagonal().array() = covariance.diagonal().array() * (1 + varianceFloor) + 1e-12F;
    return covariance;
}

}  // namespace

LowRankFactors factorize(const OutputLayer& layer, std::span<const float> states, Index rank) {
    const Index width = layer.width;
    const Eigen::Map<const RowMatrix> sample(states.data(), std::ssize(states) / width, width);
    const Eigen::VectorXf mean = sample.colwise().mean().transpose();
    // state = mean + colour * white, where `white` has unit covariance.
    const Matrix colour = covarianceOf(sample.rowwise() - mean.transpose()).llt().matrixL();

    Matrix gram = Matrix::Zero(width, width);
    forEachBlock(layer, divideUp(layer.vocabulary, rowsWorthReading),
                 [&](Index, const RowMatrix& block) { gram.noalias() += block.transpose() * block; });
    const Eigen::SelfAdjointEigenSolver<Matrix> solver(colour.transpose() * gram * colour);
    const Matrix directions = solver.eigenvectors().rightCols(rank);
    // Both factors become int8, so each takes half of the spread between strong and weak directions.
    const Eigen::VectorXf balance = solver.eigenvalues().tail(rank).array().max(1e-20F).pow(0.25F);

    const Matrix whitening = colour.transpose().triangularView<Eigen::Upper>().solve(directions);
    const RowMatrix reduce = balance.asDiagonal() * whitening.transpose();
    const Eigen::VectorXf reduceBias = -reduce * mean;
    const Matrix basis = colour * directions * balance.cwiseInverse().asDiagonal();

    LowRankFactors factors{.reduce = {reduce.data(), reduce.data() + reduce.size()},
                           .reduceBias = {reduceBias.begin(), reduceBias.end()},
                           .expand = std::vector<float>(layer.vocabulary * rank),
                           .expandBias = layer.bias};
    forEachBlock(layer, 1, [&](Index first, const RowMatrix& block) {
        Eigen::Map<RowMatrix>(&factors.expand[first * rank], block.rows(), rank).noalias() = block * basis;
        Eigen::Map<Eigen::VectorXf>(&factors.expandBias[first], block.rows()) += block * mean;
    });
    return factors;
}

}  // namespace dragoman
