#include <QLineEdit>

#include "app/gui/compare/compare_page.h"
#include "app/gui/models/connect_dialog.h"
#include "tests/gui/window_fixture.h"
#include "tests/support/fake_triton.h"

namespace dragoman::testing {
namespace {

using RemoteInWindow = Window;

TEST_F(RemoteInWindow, GetsTextOnlyOnceItIsChosenAndSaysWhereThatGoes) {
    const FakeTriton server(writeModel(scratch / "small"));
    Installer(folders, Hub(hub.options())).import({scratch / "small"}, {});
    Settings{.direction = {"en", "de"}}.save(folders);
    open();
    find<QPushButton>("Models").click();
    find<QAction>("connectModel").trigger();
    find<QLineEdit>("addresses").setText("gpu:8000");
    find<QPushButton>("connect").click();
    EXPECT_TRUE(labelComesToSay("connectProblem", "no address"));
    find<QLineEdit>("addresses").setText(server.url().c_str());
    find<QPushButton>("connect").click();
    ASSERT_TRUE(eventually([&] { return has("tiny badge"); }));

    find<QPushButton>("Translate").click();
    paste("The fox runs.");
    const std::string own = translation();
    EXPECT_EQ(server.calls, 0);
    EXPECT_FALSE(find<QLabel>("destination").isVisible());
    const QString label = QString::fromStdString("tiny on " + server.host());
    pick("model", label);
    EXPECT_TRUE(labelComesToSay("destination", server.host().c_str()));
    ASSERT_TRUE(eventually([&] { return server.calls > 0; }));
    EXPECT_TRUE(eventually([&] { return target().text().toStdString() == own; }));

    find<QPushButton>("Compare").click();
    ASSERT_TRUE(eventually([&] { return has("columnModel"); }));
    for (const QComboBox* box : window->findChildren<QComboBox*>("columnModel"))
        EXPECT_EQ(box->currentText(), "small");
    pick("columnModel", label);
    EXPECT_TRUE(find<QPushButton>("columnSettings").text().contains(server.host().c_str()));
}

}  // namespace
}  // namespace dragoman::testing
