#pragma once

#include "engine/documents/pdf/layout/block.h"

namespace dragoman::pdf {

/// What is on one sheet.
struct SheetContent {
    const Sheet* sheet = nullptr;
    std::vector<Block> blocks;  // in reading order
    std::vector<const PdfLine*> lines;
    /// Around the text that is not replaced.
    std::vector<Box> staying;
};

/// Gives each block's frame all the room that it can have without meeting anything, and its alignment. With
/// `mirrors`, the translation is written in the other direction.
void findRooms(SheetContent& content, bool mirrors);

}  // namespace dragoman::pdf
