#pragma once

#include "app/gui/models/model_card.h"
#include "app/gui/parts/language_picker.h"
#include "app/gui/state/library_controller.h"

namespace dragoman::gui {

/// The models that can be downloaded, by language or by name.
class CatalogueTab : public QWidget {
    Q_OBJECT

public:
    explicit CatalogueTab(LibraryController& library);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void showOffers();
    CardContent cardOf(const Offer& offer, const Direction& wanted) const;

    LibraryController& library_;
    LanguagePicker* from_;
    LanguagePicker* to_;
    QLineEdit* words_;
    CardList* cards_;
};

}  // namespace dragoman::gui
