find_package(Qt6 6.2 REQUIRED COMPONENTS Widgets Svg)

add_library(dragoman_gui STATIC
    alternatives_panel.cpp
    catalogue_tab.cpp
    compare/blind_panel.cpp
    compare/cell_painter.cpp
    compare/column_bar.cpp
    compare/column_card.cpp
    compare/compare_input.cpp
    compare/compare_page.cpp
    compare/comparison_controller.cpp
    compare/comparison_table.cpp
    compare/plot_view.cpp
    compare/rows_view.cpp
    compare/sweep_panel.cpp
    device_button.cpp
    device_list.cpp
    documents/document_queue.cpp
    documents/document_route.cpp
    documents/document_task.cpp
    documents/documents_page.cpp
    documents/memory_button.cpp
    documents/queue_painter.cpp
    documents/review_painter.cpp
    documents/review_panel.cpp
    documents/review_table.cpp
    documents/store_control.cpp
    fitted_table.cpp
    formatted_copy.cpp
    glossary_page.cpp
    glossary_table.cpp
    import_panel.cpp
    installed_tab.cpp
    language_bar.cpp
    language_picker.cpp
    library_controller.cpp
    live_translation.cpp
    loaded_models.cpp
    local_server.cpp
    main_window.cpp
    matching_words.cpp
    model_card.cpp
    model_controller.cpp
    models_page.cpp
    notice_bar.cpp
    settings_page.cpp
    settings_store.cpp
    source_edit.cpp
    starter_page.cpp
    style.cpp
    target_edit.cpp
    task_bar.cpp
    text_edit.cpp
    translate_page.cpp
    translation_sheet.cpp
    word_matcher.cpp
    worker.cpp)
set_target_properties(dragoman_gui PROPERTIES AUTOMOC ON)
target_link_libraries(dragoman_gui PUBLIC dragoman_engine Qt6::Widgets Qt6::Svg PRIVATE dragoman_server)
# The engine has members named `slots`.
target_compile_definitions(dragoman_gui PUBLIC QT_NO_KEYWORDS)
qt_add_resources(dragoman_gui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/icons/dragoman.svg)

add_executable(dragoman main.cpp)
target_link_libraries(dragoman PRIVATE dragoman_gui)
