lifeboard_module(life
    SOURCES
        lender.c
        shape_world.c
        tiles/arena.c
        tiles/census.c
        tiles/circuit.c
        tiles/growth.c
        tiles/hotspot.c
        tiles/kernel.c
        tiles/kernel_portable.c
        tiles/pool.c
        tiles/program.c
        tiles/stepper.c
        tiles/summary.c
        tiles/sweep.c
        tiles/thumbnail.c
        tiles/tile.c
        tiles/tile_read.c
        tiles/tilemap.c
        tiles/tilemap_edit.c
        tiles/totals.c
        tiles/zoom.c
        world.c
    USES base cells rule
    LINKS Threads::Threads)

# Only this file may use the newer instructions; kernel.c asks the processor before it is called.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    target_sources(life PRIVATE tiles/kernel_avx2.c)
    set_source_files_properties(tiles/kernel_avx2.c PROPERTIES COMPILE_OPTIONS "-mavx2;-mbmi;-mbmi2")
    target_compile_definitions(life PRIVATE LIFEBOARD_AVX2)
endif()

# No branch of a kernel depends on the input's text, so a fuzzer would learn nothing there for the
# minutes that it takes to instrument. The asan preset checks them.
if(LIFEBOARD_FUZZ)
    set_property(SOURCE tiles/kernel_avx2.c tiles/kernel_portable.c APPEND PROPERTY COMPILE_OPTIONS
                 -fno-sanitize=all)
endif()
