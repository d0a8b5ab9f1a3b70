find_package(pugixml REQUIRED)
pkg_check_modules(QPDF REQUIRED IMPORTED_TARGET libqpdf>=11)
pkg_check_modules(PANGO REQUIRED IMPORTED_TARGET pangocairo>=1.50)

# The half that reads a page's content is fuzzed.
add_library(pdf_content STATIC font.cpp interpreter.cpp objects.cpp paths.cpp)
target_link_libraries(pdf_content PUBLIC dragoman_documents PkgConfig::QPDF)
target_compile_definitions(pdf_content PUBLIC POINTERHOLDER_TRANSITION=4)
compile_by_folder(pdf_content)

add_executable(dragoman-pdf annotations.cpp fitting.cpp main.cpp overlay.cpp properties.cpp shaping.cpp writing.cpp)
target_link_libraries(dragoman-pdf PRIVATE pdf_content PkgConfig::PANGO pugixml::pugixml)
compile_by_folder(dragoman-pdf)
