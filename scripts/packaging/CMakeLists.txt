# What `cmake --install` installs, and the Debian package that `cpack` makes of it.

include(GNUInstallDirs)

install(TARGETS lifeboard)
install(FILES lifeboard.bash RENAME lifeboard
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE RENAME copyright TYPE DOC)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)
install(FILES ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)

file(READ service-settings COMMON_SETTINGS)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS service-settings)
foreach(unit lifeboard.service lifeboard-relay@.service)
    configure_file(${unit}.in ${unit} @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${unit} DESTINATION lib/systemd/system)
endforeach()

# The manual quotes the binary's help, and is made on installing so that no other target is needed.
if(NOT CMAKE_CROSSCOMPILING)
    set(manual ${CMAKE_CURRENT_BINARY_DIR}/lifeboard.1.gz)
    install(CODE "execute_process(
        COMMAND \"${CMAKE_CURRENT_SOURCE_DIR}/write-manual\" \"$<TARGET_FILE:lifeboard>\"
        COMMAND gzip -9n
        OUTPUT_FILE \"${manual}\" COMMAND_ERROR_IS_FATAL ANY)")
    install(FILES ${manual} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Lifeboard project")
set(CPACK_PACKAGE_DESCRIPTION
    "Lifeboard hosts a shared, unbounded Game of Life. People open a link and edit
the same board while it runs. The web page is inside the one binary.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates) # for `ctl` over wss
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${CMAKE_CURRENT_SOURCE_DIR}/deb/postinst
                                       ${CMAKE_CURRENT_SOURCE_DIR}/deb/prerm)
include(CPack)
