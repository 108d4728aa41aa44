pkg_check_modules(WEBSOCKETS REQUIRED IMPORTED_TARGET libwebsockets>=4.1)
pkg_check_modules(OPENSSL REQUIRED IMPORTED_TARGET openssl)

find_file(WEBSOCKETS_CONFIG lws_config.h HINTS ${WEBSOCKETS_INCLUDEDIR} NO_CACHE REQUIRED)
file(STRINGS ${WEBSOCKETS_CONFIG} websockets_defines REGEX "^#define ")
set(other_tls "(LWS_WITH_(GNUTLS|MBEDTLS|BEARSSL|SCHANNEL|BORINGSSL|AWSLC|OPENHITLS)|USE_WOLFSSL)")
if(NOT "${websockets_defines};" MATCHES " LWS_WITH_TLS[ ;]"
   OR "${websockets_defines};" MATCHES " ${other_tls}[ ;]")
    message(FATAL_ERROR "Lifeboard needs a libwebsockets that is built with OpenSSL, and the one "
                        "of ${WEBSOCKETS_CONFIG} is not.")
endif()

set(page_folder ${PROJECT_SOURCE_DIR}/web-client)
set(page_source ${CMAKE_CURRENT_BINARY_DIR}/page.c)
file(GLOB_RECURSE page_names CONFIGURE_DEPENDS RELATIVE ${page_folder}
     ${page_folder}/*.html ${page_folder}/*.css ${page_folder}/*.js ${page_folder}/*.svg)
list(TRANSFORM page_names PREPEND ${page_folder}/ OUTPUT_VARIABLE page_paths)
list(JOIN page_names "," page_list)
add_custom_command(
    OUTPUT ${page_source}
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${page_folder} -DFILES=${page_list} -DOUTPUT=${page_source}
            -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
    DEPENDS embed_page.cmake ${page_paths}
    COMMENT "Embedding the page"
    VERBATIM)

lifeboard_module(net
    SOURCES
        acceptor.c
        client.c
        dial.c
        downloads.c
        etag.c
        files.c
        http.c
        ip.c
        listener.c
        net.c
        response.c
        routes.c
        signals.c
        socket.c
        tls.c
        unfurl.c
        url.c
        warnings.c
        websocket.c
        ${page_source}
    USES base gateway relay pattern protocol system
    LINKS PkgConfig::WEBSOCKETS PkgConfig::OPENSSL)
