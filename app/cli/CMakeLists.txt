find_package(CLI11 REQUIRED)

add_executable(dragoman-cli
    bench_command.cpp
    console.cpp
    line_reader.cpp
    main.cpp
    models_command.cpp
    score_command.cpp
    session.cpp
    translate_command.cpp)
target_link_libraries(dragoman-cli PRIVATE dragoman_engine CLI11::CLI11)
