#include "app/gui/compare/comparison_controller.h"

#include "app/gui/parts/wording.h"
#include "engine/compare/comparing.h"
#include "engine/compare/report.h"

namespace dragoman::gui {
namespace {

// A sweep runs five systems for each model, and this many rows tell them apart well enough.
constexpr std::size_t maxSweptRows = 200;

}  // namespace

ComparisonController::ComparisonController(Engine& others) : others_(others) {
    connect(&worker_, &Worker::progressed, this, &ComparisonController::progressed);
    connect(&worker_, &Worker::noticed, this, [this](const QString& message) { Q_EMIT noticed({message}); });
}

void ComparisonController::post(const Progress& progress, std::function<void()> sequel) {
    QMetaObject::invokeMethod(this, [sequel = std::move(sequel), stop = progress.stop] {
        if (!stop.stop_requested()) sequel();
    });
}

void ComparisonController::start(Activity activity, Worker::Work work) {
    stop();
    activity_ = activity;
    worker_.start(std::move(work), [this](const QString& message) {
        stop();
        Q_EMIT noticed({message});
    });
    Q_EMIT changed();
}

void ComparisonController::startComparison(GivenText text, std::vector<System> systems) {
    table_.show({});
    start(Activity::Comparing,
          [this, text = std::move(text),
           systems = std::move(systems)](const Progress& progress) -> Worker::Continuation {
              // Shared, so that posting copies nothing and the table can take them.
              const auto showing = [this](Comparison state) {
                  return [this, state = std::make_shared<Comparison>(std::move(state))] {
                      table_.show(std::move(*state));
                      Q_EMIT changed();
                  };
              };
              const ComparisonListener listener{
                  .onChange = [&](const Comparison& state) { post(progress, showing(state)); },
                  .onCells =
                      [&](std::size_t column, RowCells cells) {
                          post(progress,
                               [this, column, cells = std::move(cells)] { table_.addCells(column, cells); });
                      }};
              return [this, show = showing(compare(text.rows(progress.stop), systems, {.others = &others_},
                                                   listener, progress))] {
                  activity_ = Activity::None;
                  show();
              };
          });
}

void ComparisonController::rescore(GivenText text) {
    sweep_.reset();
    start(
        Activity::Comparing,
        [this, text = std::move(text), old = comparison()](const Progress& progress) -> Worker::Continuation {
            const ParallelText rows = text.references.references.empty()
                                          ? ParallelText{old.text->direction, old.text->sources}
                                          : text.rows(progress.stop);
            return [this, scored = std::make_shared<Comparison>(rescored(old, rows, progress))] {
                activity_ = Activity::None;
                table_.show(std::move(*scored));
                Q_EMIT changed();
            };
        });
}

void ComparisonController::startSweep(GivenText text, std::vector<System> models,
                                      const DeviceChoice& device) {
    sweep_.reset();
    start(Activity::Sweeping,
          [this, text = std::move(text), models = std::move(models),
           device](const Progress& progress) -> Worker::Continuation {
              const auto onChange = [&](const Sweep& state) {
                  post(progress, [this, state] {
                      sweep_ = state;
                      Q_EMIT changed();
                  });
              };
              dragoman::sweep(text.rows(progress.stop).sample(maxSweptRows), variantsOf(models, device),
                              &others_, onChange, progress);
              return [this] { stop(); };
          });
}

void ComparisonController::stop() {
    worker_.stop();
    if (std::exchange(activity_, Activity::None) == Activity::None) return;
    table_.markStopped();
    Q_EMIT changed();
}

void ComparisonController::forgetComparison() {
    if (activity_ == Activity::Comparing) stop();
    if (!comparison().columns.empty()) table_.show({});
    Q_EMIT changed();
}

void ComparisonController::forgetAll() {
    stop();
    sweep_.reset();
    forgetComparison();
}

void ComparisonController::exportTo(const QString& file, bool onlySweep) {
    writer_.start(
        [this, file, rows = onlySweep && sweep_ ? Comparison() : comparison(),
         points = sweep_](const Progress& /*progress*/) -> Worker::Continuation {
            writeReport(pathOf(file),
                        {rows.finishedColumns() > 0 ? &rows : nullptr, points ? &*points : nullptr});
            return [this, file] { Q_EMIT noticed({.text = tr("Saved %1.").arg(file), .isGoodNews = true}); };
        },
        [this](const QString& message) { Q_EMIT noticed({message}); });
}

}  // namespace dragoman::gui
