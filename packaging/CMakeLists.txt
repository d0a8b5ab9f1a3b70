include(GNUInstallDirs)
find_package(Boost REQUIRED)
set(documents ${CMAKE_INSTALL_DATADIR}/doc/dragoman)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME main)

add_custom_command(OUTPUT dragoman-cli.1 DEPENDS dragoman-cli COMMAND dragoman-cli --man-page > dragoman-cli.1)
add_custom_target(man-page ALL DEPENDS dragoman-cli.1)

install(TARGETS dragoman-cli)
install(TARGETS dragoman-pdf DESTINATION lib/dragoman)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/dragoman-cli.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion/bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME dragoman-cli)
install(FILES completion/zsh DESTINATION ${CMAKE_INSTALL_DATADIR}/zsh/site-functions RENAME _dragoman-cli)
install(FILES completion/fish DESTINATION ${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d RENAME dragoman-cli.fish)
install(FILES ../README.md ../LICENSE ../NOTICES.md DESTINATION ${documents})
install(DIRECTORY ../docs DESTINATION ${documents})
# The full notices of what is compiled in, as Debian and its kin keep them.
foreach(package libhwy-dev libeigen3-dev libxxhash-dev libcli11-dev nlohmann-json3-dev libfmt-dev libdnnl-dev
        libboost${Boost_VERSION_MAJOR}.${Boost_VERSION_MINOR}-dev)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${documents}/notices RENAME ${package}.txt OPTIONAL)
endforeach()

if(TARGET dragoman)
    install(TARGETS dragoman)
    configure_file(dragoman.1.in dragoman.1 @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/dragoman.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
    install(FILES completion/bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME dragoman)
    install(FILES dragoman.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications)
    install(FILES app.dragoman.Dragoman.metainfo.xml DESTINATION ${CMAKE_INSTALL_DATADIR}/metainfo)
    install(FILES ../resources/icons/dragoman.svg DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps)
endif()

install(TARGETS dragoman_library EXPORT Dragoman LIBRARY COMPONENT library NAMELINK_COMPONENT development
    INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../app/library/include/ TYPE INCLUDE COMPONENT development)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(DragomanConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
set(cmake_files ${CMAKE_INSTALL_LIBDIR}/cmake/Dragoman)
install(EXPORT Dragoman NAMESPACE Dragoman:: FILE DragomanConfig.cmake DESTINATION ${cmake_files} COMPONENT development)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/DragomanConfigVersion.cmake DESTINATION ${cmake_files} COMPONENT development)
file(RELATIVE_PATH includes_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(dragoman.pc.in dragoman.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/dragoman.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)

# So PREFIX/lib can be Triton's backend directory.
install(TARGETS triton_dragoman DESTINATION lib/dragoman COMPONENT triton)

# The programs look for it there, from their own folder.
if(TARGET dragoman-cuda)
    install(TARGETS dragoman-cuda DESTINATION lib/dragoman COMPONENT cuda)
    install(CODE [[file(RPATH_REMOVE FILE "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/dragoman/libdragoman-cuda.so")]]
        COMPONENT cuda)
endif()
