find_package(ZLIB REQUIRED)
find_package(Iconv REQUIRED)

lifeboard_module(pattern
    SOURCES
        canvas.c
        detect.c
        format/apgcode.c
        format/dblife.c
        format/life105.c
        format/life106.c
        format/macrocell.c
        format/macrocell_states_write.c
        format/macrocell_write.c
        format/mcell.c
        format/plaintext.c
        format/rle.c
        format/rle_header.c
        format/rle_write.c
        gzip.c
        mention.c
        pattern.c
        reader.c
        script.c
        several.c
        source.c
        span.c
        writer.c
    USES base cells rule
    LINKS ZLIB::ZLIB Iconv::Iconv)

# GCC would move each Point through a vector register by way of the stack, which stalls every call.
target_compile_options(pattern PRIVATE $<$<C_COMPILER_ID:GNU>:-fno-tree-slp-vectorize>)
