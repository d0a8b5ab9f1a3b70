#pragma once

#include <QButtonGroup>
#include <QHBoxLayout>
#include <QStackedWidget>

namespace dragoman::gui {

/// A page with a heading, and tabs beside that.
class TabbedPage : public QWidget {
public:
    explicit TabbedPage(const QString& heading);

    /// `name` is its title before translation, and the name of its button.
    void addTab(const char* name, QWidget* content);

protected:
    /// After the tabs.
    QHBoxLayout& actions() { return *actions_; }

private:
    QButtonGroup* buttons_;
    QHBoxLayout* titles_;
    QHBoxLayout* actions_;
    QStackedWidget* tabs_;
};

/// With the margins that pages have, and a heading if one is given.
QVBoxLayout* pageLayout(QWidget* page, const QString& heading = {});

/// `content` in a frame that scrolls up and down.
QWidget* scrolling(QWidget* content);

}  // namespace dragoman::gui
