find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)

lifeboard_module(pattern
    SOURCES
        apgcode.c
        canvas.c
        dblife.c
        detect.c
        gzip.c
        life105.c
        life106.c
        macrocell.c
        macrocell_states_write.c
        macrocell_write.c
        mcell.c
        pattern.c
        plaintext.c
        reader.c
        rle.c
        rle_header.c
        rle_write.c
        script.c
        several.c
        source.c
        span.c
        writer.c
    USES base cells rule
    LINKS ZLIB::ZLIB Iconv::Iconv)

# GCC would move each Point through a vector register by way of the stack, which stalls every call.
target_compile_options(pattern PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
