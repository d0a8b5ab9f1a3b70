#pragma once

#include <QComboBox>
#include <QLabel>
#include <QPushButton>

#include "app/gui/state/device_list.h"
#include "engine/compare/sweep.h"

namespace dragoman::gui {

struct ColumnChoice : Variant {
    std::string model;  // a route's name

    bool operator==(const ColumnChoice&) const = default;
};

/// The heading of a column: what runs in it, and its figures.
class ColumnCard : public QWidget {
    Q_OBJECT

public:
    explicit ColumnCard(DeviceList& devices);

    const ColumnChoice& choice() const { return choice_; }
    /// The chosen model must be among `models`.
    void choose(const ColumnChoice& choice, const std::vector<System>& models);
    void setRemovable(bool removable) { remove_->setVisible(removable); }
    /// A null column has no figures.
    void showResult(const Comparison& comparison, const Column* column, bool showsStatistics = false);

Q_SIGNALS:
    void changed();
    void removalWanted();

private:
    void fillMenu();
    const System* remoteSystem() const;
    void showSettings();

    DeviceList& devices_;
    ColumnChoice choice_;
    std::vector<System> models_;
    QComboBox* model_;
    QPushButton* remove_;
    QPushButton* settings_;
    QLabel* headline_;
    QLabel* details_;
};

}  // namespace dragoman::gui
