#pragma once

#include "engine/install/installer.h"
#include "tests/support/fake_hub.h"
#include "tests/support/fixtures.h"
#include "tests/support/tiny_model.h"

namespace dragoman::testing {

/// An empty library, and a hub that has acme/tiny.
class WithLibrary : public ::testing::Test {
protected:
    Installer installer() const { return {folders, Hub(options)}; }
    InstalledModel install(const std::string& id = "acme/tiny") const { return installer().install(id, {}); }
    InstalledModel import(const ImportRequest& request) const { return installer().import(request, {}); }

    std::ptrdiff_t requestsEndingIn(const std::string& end) const {
        return std::ranges::count_if(hub.requests(),
                                     [&](const std::string& each) { return each.ends_with(end); });
    }

    ScratchFolder scratch;
    fs::path published = writeModel(scratch / "hub/acme/tiny");
    FakeHub hub{scratch / "hub"};
    HubOptions options = hub.options();
    Folders folders = Folders::under(scratch / "home");
    Library library{folders};
};

}  // namespace dragoman::testing
