lifeboard_module(life
    SOURCES
        arena.c
        census.c
        chunk.c
        circuit.c
        field.c
        field_edit.c
        field_sweep.c
        hotspot.c
        kernel.c
        kernel_portable.c
        pool.c
        rule.c
        rule_letters.c
        rule_names.c
        rule_parse.c
        shape.c
        shape_world.c
        stepper.c
        summary.c
        summary_digest.c
        summary_image.c
        thumbnail.c
        tile.c
        tile_read.c
        world.c
    USES base
    LINKS Threads::Threads)

# Only this file may use the newer instructions; kernel.c asks the processor before it is called.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    target_sources(life PRIVATE kernel_avx2.c)
    set_source_files_properties(kernel_avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi;-mbmi2")
    target_compile_definitions(life PRIVATE LIFEBOARD_AVX2)
endif()

# No branch of a kernel depends on the input's text, so a fuzzer would learn nothing there for the
# minutes that it takes to instrument. The asan preset checks them.
if(LIFEBOARD_FUZZ)
    set_property(SOURCE kernel_avx2.c kernel_portable.c APPEND PROPERTY COMPILE_OPTIONS
                 -fno-sanitize=all)
endif()
