find_package(CLI11 REQUIRED)

add_executable(dragoman-cli
    bench_command.cpp
    compare_command.cpp
    console.cpp
    destinations.cpp
    devices_command.cpp
    document_command.cpp
    engine_options.cpp
    history_commands.cpp
    library_commands.cpp
    library_options.cpp
    line_reader.cpp
    main.cpp
    memory_commands.cpp
    offers.cpp
    project_commands.cpp
    score_command.cpp
    self_description.cpp
    sentence_records.cpp
    serve_command.cpp
    session.cpp
    show_command.cpp
    translate_command.cpp)
target_link_libraries(dragoman-cli PRIVATE dragoman_server CLI11::CLI11)
compile_by_folder(dragoman-cli)
