lifeboard_module(life
    SOURCES
        choice.c
        hash/change.c
        hash/hash_engine.c
        hash/leaper.c
        hash/strides.c
        hash/walk.c
        kernel/circuit.c
        kernel/kernel.c
        kernel/kernel_portable.c
        lender.c
        selector.c
        shape_world.c
        thread_pool.c
        tiles/counter.c
        tiles/growth.c
        tiles/hotspot.c
        tiles/program.c
        tiles/slabs.c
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

# Only these files may use the newer instructions; kernel.c asks the processor before they are called.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    target_sources(life PRIVATE kernel/kernel_avx2.c kernel/kernel_avx512.c)
    set_property(SOURCE kernel/kernel_avx2.c kernel/kernel_avx512.c PROPERTY COMPILE_OPTIONS
                 -mavx2 -mbmi -mbmi2)
    set_property(SOURCE kernel/kernel_avx512.c APPEND PROPERTY COMPILE_OPTIONS -mavx512f -mavx512vl
                 -mavx512bw -mavx512vbmi -mavx512vbmi2 -mprefer-vector-width=256)
    target_compile_definitions(life PRIVATE LIFEBOARD_X86_KERNELS)
endif()

# No branch of a kernel depends on the input's text, so a fuzzer would learn nothing there for the
# minutes that it takes to instrument. The asan preset checks them.
if(LIFEBOARD_FUZZ)
    set_property(SOURCE kernel/kernel_avx2.c kernel/kernel_avx512.c kernel/kernel_portable.c APPEND
                 PROPERTY COMPILE_OPTIONS -fno-sanitize=all)
endif()
