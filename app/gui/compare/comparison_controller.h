#pragma once

#include "app/gui/compare/compare_input.h"
#include "app/gui/compare/comparison_table.h"
#include "engine/compare/sweep.h"

namespace dragoman::gui {

/// Runs a comparison or a sweep on another thread, and holds the results. Nothing of a run that was stopped
/// gets through afterwards.
class ComparisonController : public QObject {
    Q_OBJECT

public:
    enum class Activity { None, Comparing, Sweeping };

    /// `others` has its jobs paused while a column is timed.
    explicit ComparisonController(Engine& others);

    Activity activity() const { return activity_; }
    /// A run that was stopped goes on until its next step.
    bool isWindingDown() const { return activity_ == Activity::None && worker_.isBusy(); }
    ComparisonTable& table() { return table_; }
    const Comparison& comparison() const { return table_.comparison(); }
    const std::optional<Sweep>& sweep() const { return sweep_; }

    void startComparison(GivenText text, std::vector<System> systems);
    /// After the references have changed. The timings stay.
    void rescore(GivenText text);
    void startSweep(GivenText text, std::vector<System> models, const DeviceChoice& device);
    /// What has been finished stays.
    void stop();
    void forgetComparison();
    void forgetAll();
    /// The sweep alone, or whatever there is of both. There must be something.
    void exportTo(const QString& file, bool onlySweep);

Q_SIGNALS:
    void changed();
    void progressed(const QString& activity, int percent);
    void noticed(const dragoman::gui::Notice& notice);

private:
    void start(Activity activity, Worker::Work work);
    /// From the worker's thread.
    void post(const Progress& progress, std::function<void()> sequel);

    Engine& others_;
    Activity activity_ = Activity::None;
    ComparisonTable table_;
    std::optional<Sweep> sweep_;
    Worker writer_;
    Worker worker_;
};

}  // namespace dragoman::gui
