#pragma once

#include <QBoxLayout>

#include "app/gui/compare/column_card.h"
#include "app/gui/state/model_controller.h"

namespace dragoman::gui {

/// The columns' headings, which keep to the models that are installed for the languages.
class ColumnBar : public QWidget {
    Q_OBJECT

public:
    /// `corner` goes above the source.
    ColumnBar(const ModelController& models, const LoadedModels& loaded, const SettingsStore& settings,
              QWidget* corner);

    /// Says whether a model has gone, which makes any results stale. Columns that the user has not touched
    /// become the two best, unless they have results.
    bool follow(const Direction& direction, bool hasResults);
    /// Each usable route, best first.
    const std::vector<System>& models() const { return systems_; }
    std::vector<System> columns() const;
    bool canAdd() const { return !cards_.empty() && cards_.size() < maxSystems; }
    void add();
    /// The columns have been used, and from now on stay as they are, unless they wait for a second model.
    void keep() { isTouched_ |= systems_.size() > 1; }
    void showResults(const Comparison& comparison, bool showsStatistics);

Q_SIGNALS:
    void changed();

private:
    std::vector<ColumnChoice> choices() const;
    ColumnChoice nextAfter(const std::vector<ColumnChoice>& taken) const;
    void setChoices(const std::vector<ColumnChoice>& choices);
    void announce();

    const ModelController& models_;
    const LoadedModels& loaded_;
    const SettingsStore& settings_;
    std::vector<System> systems_;
    std::vector<ColumnCard*> cards_;
    bool isTouched_ = false;
    QHBoxLayout* layout_;
};

}  // namespace dragoman::gui
