find_package(Qt6 6.2 REQUIRED COMPONENTS Widgets Svg Network)

add_library(dragoman_gui STATIC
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
    desktop/appearance.cpp
    desktop/clipboard_window.cpp
    desktop/file_kinds.cpp
    desktop/single_instance.cpp
    desktop/window_state.cpp
    documents/document_queue.cpp
    documents/document_route.cpp
    documents/document_task.cpp
    documents/documents_page.cpp
    documents/memory_button.cpp
    documents/page_preview.cpp
    documents/queue_painter.cpp
    documents/review_painter.cpp
    documents/review_panel.cpp
    documents/review_table.cpp
    glossary/glossary_page.cpp
    history/history_page.cpp
    main_window.cpp
    models/catalogue_tab.cpp
    models/connect_dialog.cpp
    models/import_panel.cpp
    models/installed_tab.cpp
    models/model_card.cpp
    models/models_page.cpp
    models/starter_page.cpp
    models/task_bar.cpp
    parts/fitted_table.cpp
    parts/flag_reasons.cpp
    parts/focus.cpp
    parts/language_bar.cpp
    parts/language_picker.cpp
    parts/notice_bar.cpp
    parts/style.cpp
    parts/wording.cpp
    parts/worker.cpp
    settings/settings_page.cpp
    settings/store_control.cpp
    state/device_list.cpp
    state/glossary_table.cpp
    state/history_keeper.cpp
    state/library_controller.cpp
    state/loaded_models.cpp
    state/local_server.cpp
    state/model_controller.cpp
    state/settings_store.cpp
    translate/alternatives_panel.cpp
    translate/device_button.cpp
    translate/formatted_copy.cpp
    translate/language_notice.cpp
    translate/line_switch.cpp
    translate/live_translation.cpp
    translate/matching_words.cpp
    translate/picture_reader.cpp
    translate/scroll_follower.cpp
    translate/source_edit.cpp
    translate/stored_translation.cpp
    translate/target_edit.cpp
    translate/text_edit.cpp
    translate/text_zoom.cpp
    translate/translate_page.cpp
    translate/translation_sheet.cpp
    translate/word_matcher.cpp)
set_target_properties(dragoman_gui PROPERTIES AUTOMOC ON)
target_link_libraries(dragoman_gui PUBLIC dragoman_engine Qt6::Widgets Qt6::Svg Qt6::Network PRIVATE dragoman_server)
# The engine has members named `slots`.
target_compile_definitions(dragoman_gui PUBLIC QT_NO_KEYWORDS)
compile_by_folder(dragoman_gui)
qt_add_resources(dragoman_gui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/icons/dragoman.svg)

add_executable(dragoman main.cpp)
target_link_libraries(dragoman PRIVATE dragoman_gui)
