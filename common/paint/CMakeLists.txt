find_package(PNG REQUIRED)

lifeboard_module(paint
    SOURCES
        palette.c
        png_write.c
        raster.c
    USES life
    LINKS PNG::PNG)
