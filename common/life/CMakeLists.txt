lifeboard_module(life
    SOURCES
        choice.c
        hash/change.c
        hash/hash_engine.c
        hash/leap.c
        hash/strides.c
        kernel/circuit.c
        kernel/kernel.c
        kernel/kernel_portable.c
        lender.c
        selector.c
        shape_world.c
        tiles/arena.c
        tiles/census.c
        tiles/growth.c
        tiles/hotspot.c
        tiles/pool.c
        tiles/program.c
        tiles/stepper.c
        tiles/summary.c
        tiles/sweep.c
        tiles/tile.c
        tiles/tile_engine.c
        tiles/tile_read.c
        tiles/tilemap.c
        tiles/tilemap_edit.c
        tiles/totals.c
        tiles/zoom.c
        transfer.c
        world.c
    USES base cells rule
    LINKS Threads::Threads)

# Only this file may use the newer instructions; kernel.c asks the processor before it is called.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    target_sources(life PRIVATE kernel/kernel_avx2.c)
    set_source_files_properties(kernel/kernel_avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi;-mbmi2")
    target_compile_definitions(life PRIVATE LIFEBOARD_AVX2)
endif()

# No branch of a kernel depends on the input's text, so a fuzzer would learn nothing there for the
# minutes that it takes to instrument. The asan preset checks them.
if(LIFEBOARD_FUZZ)
    set_property(SOURCE kernel/kernel_avx2.c kernel/kernel_portable.c APPEND PROPERTY COMPILE_OPTIONS
                 -fno-sanitize=all)
endif()
